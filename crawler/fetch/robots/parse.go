package robots

import (
	"bytes"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is how many bytes of a robots.txt count. RFC 9309 asks for at least 500 KiB.
const MaxSize = 512 << 10

// Parse returns the rules that body sets for a user agent. It skips the lines
// that it does not understand, where the robotstxt library would discard the
// file. A body of MaxSize or more is read up to its last whole line within that size.
func Parse(body []byte, userAgent string) *Rules {
	p := parser{token: Token(userAgent), seenSitemaps: map[string]bool{}}
	for line := range strings.FieldsFuncSeq(decode(body), func(r rune) bool { return r == '\n' || r == '\r' }) {
		p.read(splitLine(line))
	}
	chosen := p.everyone
	if p.named {
		chosen = p.own
	}
	return &Rules{CrawlDelay: chosen.delay, Sitemaps: p.sitemaps, index: newIndex(chosen.rules)}
}

func decode(body []byte) string {
	cut := len(body) >= MaxSize
	body = body[:min(len(body), MaxSize)]
	body, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), body) // these decoders never fail
	if cut {
		body = body[:bytes.LastIndexAny(body, "\r\n")+1] // half a rule would cover too much
	}
	// Some editors leave part of a UTF-8 byte order mark.
	for _, b := range []byte("\uFEFF") {
		if len(body) == 0 || body[0] != b {
			break
		}
		body = body[1:]
	}
	return string(body)
}

// splitLine returns a line's key in lower case, and its value. Two words need no colon.
func splitLine(line string) (key, value string) {
	line, _, _ = strings.Cut(line, "#")
	key, value, ok := strings.Cut(line, ":")
	if !ok {
		words := strings.Fields(line)
		if len(words) != 2 {
			return "", ""
		}
		key, value = words[0], words[1]
	}
	return strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
}

// audience says which crawlers a run of User-agent lines addresses.
type audience struct {
	own, everyone bool
	complete      bool // the next User-agent line starts a new run
}

func (a *audience) add(own, everyone bool) {
	if a.complete {
		*a = audience{}
	}
	a.own, a.everyone = a.own || own, a.everyone || everyone
}

// group merges all the groups that address one audience.
type group struct {
	rules []*rule
	delay time.Duration
}

type parser struct {
	token         string
	own, everyone group
	named         bool // some group names the token, so those for everyone do not apply
	// By RFC 9309 only a rule ends a run of User-agent lines, yet a
	// Crawl-delay is plainly meant for the agents just above it.
	forRules, forDelay audience
	sitemaps           []string
	seenSitemaps       map[string]bool
}

func (p *parser) read(key, value string) {
	switch key {
	case "user-agent", "useragent", "user agent":
		own, everyone := names(value, p.token), namesEveryone(value)
		p.named = p.named || own
		p.forRules.add(own, everyone)
		p.forDelay.add(own, everyone)
	case "allow":
		p.addRule(true, value)
	case "disallow", "disalow", "dissallow", "dissalow", "diasllow", "disallaw":
		p.addRule(false, value)
	case "crawl-delay", "crawldelay", "crawl delay":
		p.forDelay.complete = true
		g := p.groupOf(p.forDelay)
		if g != nil {
			g.delay = max(g.delay, parseDelay(value))
		}
	case "sitemap", "site-map":
		if value != "" && !p.seenSitemaps[value] {
			p.seenSitemaps[value] = true
			p.sitemaps = append(p.sitemaps, strings.Clone(value))
		}
	}
}

func (p *parser) addRule(allow bool, value string) {
	p.forRules.complete, p.forDelay.complete = true, true
	g := p.groupOf(p.forRules)
	if g != nil && (strings.HasPrefix(value, "/") || strings.HasPrefix(value, "*")) {
		g.rules = append(g.rules, newRule(allow, value))
	}
}

// groupOf returns nil for an audience of other crawlers.
func (p *parser) groupOf(a audience) *group {
	switch {
	case a.own:
		return &p.own
	case a.everyone:
		return &p.everyone
	}
	return nil
}

// parseDelay reads seconds, or a number with a unit. It returns 0 for anything else.
func parseDelay(value string) time.Duration {
	unit := strings.TrimLeft(value, "0123456789.,")
	number, err := strconv.ParseFloat(strings.Replace(strings.TrimSuffix(value, unit), ",", ".", 1), 64)
	if err != nil {
		return 0
	}
	switch strings.ToLower(strings.TrimSpace(unit)) {
	case "ms":
		number /= 1000
	case "m", "min", "minute", "minutes":
		number *= 60
	}
	return time.Duration(min(number, math.MaxInt32) * float64(time.Second))
}

// HasGroups reports whether a body is a robots.txt with rules for anyone, rather than nothing or a web page.
func HasGroups(body []byte) bool { return userAgentLine.Match(body) }

var userAgentLine = regexp.MustCompile(`(?im)(^|\r)\W*user[- ]?agent\s*:`)
