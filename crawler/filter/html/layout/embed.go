package layout

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
)

// readEmbed notes a frame, a video or a sound, unless it is hidden or an advert.
func (w *walker) readEmbed(e element) {
	if e.role&(hidden|Cloaked|Surroundings) != 0 || e.Attr("width") == "0" || isAtMost(e.Node, 1) {
		return
	}
	address := addressOfEmbed(e.Node)
	if address != "" && !isAdvertOrCaptcha(address) {
		w.Nodes[w.inside.node].Images++
		w.add(step{op: opEmbed, ref: e.Index()})
	}
}

// addressOfEmbed returns what an element plays or shows, even if that waits for scrolling or for consent.
func addressOfEmbed(embed dom.Node) string {
	for _, name := range [...]string{"data-src", "data-lazy-src", "data-cookieblock-src", "src"} {
		address := embed.Attr(name)
		if isAddress(address) {
			return address
		}
	}
	for child := range embed.Children() {
		if child.Tag() == atom.Source {
			return firstAttr(child, "data-src", "src")
		}
	}
	return ""
}

// isAdvertOrCaptcha knows the frames that scripts insert, with a new address at each visit.
func isAdvertOrCaptcha(address string) bool {
	names := []string{"doubleclick.", "googlesyndication.", "adsystem.", "adnxs.", "captcha", "challenges.cloudflare."}
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(address, name) })
}
