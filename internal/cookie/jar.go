package cookie

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

const (
	maxJarCookies = 180
	maxJarBytes   = 16 << 10
)

// Jar holds the cookies of one site, oldest first. It is never changed in
// place, so tasks can share it.
type Jar []Cookie

// With returns the jar after some cookies have been set or deleted. Beyond its limits, the oldest go.
func (j Jar) With(cookies []Cookie, now time.Time) Jar {
	if len(cookies) == 0 {
		return j
	}
	j = slices.Clone(j)
	for _, c := range cookies {
		j = append(slices.DeleteFunc(j, c.Replaces), c)
	}
	j = slices.DeleteFunc(j, func(c Cookie) bool { return c.expired(now) })

	size := 0
	for _, c := range j {
		size += c.size()
	}
	for size > maxJarBytes || len(j) > maxJarCookies {
		size, j = size-j[0].size(), j[1:]
	}
	return j
}

// Header returns the Cookie header for a normalised URL, or "". It is that of
// an address that is typed in, for which SameSite makes no difference.
func (j Jar) Header(url string, now time.Time) string {
	var sent []Cookie
	for _, c := range j {
		if c.goesTo(url) && !c.expired(now) {
			sent = append(sent, c)
		}
	}
	slices.SortStableFunc(sent, func(a, b Cookie) int { return cmp.Compare(len(b.Path), len(a.Path)) })
	var pairs []string
	for _, c := range sent {
		pairs = append(pairs, c.Name+"="+c.Value)
	}
	return strings.Join(pairs, "; ")
}
