package fetch

import (
	"net/netip"
	"strings"
)

// isPrivateHost reports whether a URL's host is private on its face, with no lookup.
func isPrivateHost(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return isPrivate(ip)
	}
	host = strings.TrimRight(host, ".")
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || host == "localhost.localdomain"
}

// isPrivate reports whether ip is anything but an address of the public Internet.
func isPrivate(ip netip.Addr) bool {
	ip = ip.WithZone("").Unmap() // a prefix never contains an address that has a zone
	if ip.Is4() {
		return !ip.IsGlobalUnicast() || ip.IsPrivate() || within(ip,
			"0.0.0.0/8",     // this network
			"100.64.0.0/10", // carrier-grade NAT
			"192.0.0.0/24",  // protocol assignments
			"198.18.0.0/15", // benchmarking
			"240.0.0.0/4",   // reserved
		)
	}
	// NAT64 and 6to4 addresses lead to the IPv4 address inside them.
	b := ip.As16()
	switch {
	case within(ip, "64:ff9b::/96"):
		return isPrivate(netip.AddrFrom4([4]byte(b[12:])))
	case within(ip, "2002::/16"):
		return isPrivate(netip.AddrFrom4([4]byte(b[2:6])))
	}
	const globalUnicast, teredo, benchmarking = "2000::/3", "2001::/32", "2001:2::/48"
	return !within(ip, globalUnicast) || within(ip, teredo, benchmarking)
}

func within(ip netip.Addr, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if netip.MustParsePrefix(prefix).Contains(ip) {
			return true
		}
	}
	return false
}

func privateError(address string) *Error {
	return &Error{Private, address + " is a private address (fetch.allow_private)"}
}
