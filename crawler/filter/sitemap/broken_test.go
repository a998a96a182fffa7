package sitemap

import (
	"strings"
	"testing"
)

func TestBrokenMarkupHidesNoEntry(t *testing.T) {
	const (
		b      = "<url><loc>/b</loc></url></urlset>"
		second = "<item><link>/b</link></item>"
		third  = `<item><guid isPermaLink="false">3</guid><link>/c</link></item>`
	)
	feed := func(items string) string { return "<rss><channel>" + items + "</channel></rss>" }
	breaks := strings.Repeat("<br>", 3*maxDepth)
	for name, c := range map[string]struct{ body, want string }{
		"several locs": {
			"<urlset><url><loc>/a</loc><lastmod>2026-01-05</lastmod><loc>/b</loc><lastmod>2026-01-02</lastmod></url></urlset>",
			"/a@2026-01-05 /b@2026-01-02",
		},
		"several locs in an index":    {"<sitemapindex><sitemap><loc>/a</loc><loc>/b</loc></sitemap></sitemapindex>", "/a(nested) /b(nested)"},
		"several locs, cut short":     {"<urlset><url><loc>/a</loc><loc>/b</loc><loc>/hal", "/a /b " + errUnclosed.Error()},
		"an image's loc":              {"<urlset><url><loc>/a</loc><image><loc>/a.png</loc></image></url>" + b, "/a /b"},
		"locs in no item":             {"<urlset><loc>/a</loc><image:loc>/a.png</image:loc><page><loc>/b</loc></page></urlset>", "/a /b"},
		"a loc in no item of indexes": {urlset("/a") + "<sitemapindex><loc>/b</loc></sitemapindex>", "/a /b(nested)"},
		"an open field and item":      {"<urlset><url><loc>/a</loc><priority>1" + b, "/a /b"},
		"the same without a loc":      {"<urlset><url><priority>1" + b, "/b no usable URL in 1 of its entries"},
		"an open field before a loc":  {"<urlset><url><priority>1<loc>/a</loc></url>" + b, "/a /b"},
		"an open loc":                 {"<urlset><url><loc>/a<lastmod>2026-01-02</url>" + b, "/a@2026-01-02 /b"},
		"a bracket in a loc":          {"<urlset><url><loc>/a?x<y</loc></url>" + b, "/a?x<y /b"},
		"an end tag without its end":  {"<urlset><url><loc>/a</loc</url>" + b, "/a /b"},
		"open tags before an item":    {"<urlset>" + breaks + b, "/b"},
		"an item after the end":       {urlset("/a") + b, "/a /b"},
		"a tag after the end":         {urlset("/a") + "<br>", "/a"},
		"a second document cut short": {urlset("/a") + "<br><urlset>", "/a " + errUnclosed.Error()},

		"an open comment":                {"<urlset><url><loc>/a<!-- new </loc></url>" + b, "/a /b"},
		"an open comment before another": {"<urlset><!-- new -><url><loc>/a</loc></url><!-- <url><loc>/old</loc></url> -->" + b, "/a /b"},
		"an open section":                {"<urlset><url><loc><![CDATA[/a</loc></url>" + b, "/a /b"},
		"an open section before another": {feed("<item><link>/a</link><title><![CDATA[Te</title></item><item><link><![CDATA[/b]]></link></item>"), "/a /b"},
		"markup in a section":            {feed("<item><title><![CDATA[<item><link>/x</link>]]></title><link>/a</link></item>"), "/a"},
		"a section in a section":         {feed("<item><title><![CDATA[<script>//<![CDATA[ a<b ]]]]><![CDATA[></script>]]></title><link>/a</link></item>" + second), "/a /b"},

		"an open enclosure":            {feed(`<item><enclosure url="/a.mp3"><link>/a</link><pubDate>2026-01-02</pubDate></item>`), "/a@2026-01-02"},
		"a feed's open field and item": {feed("<item><link>/a</link><title>Tea" + second), "/a /b"},
		"an open link":                 {`<feed><entry><link rel="edit" href="/edit"><link href="/a"></entry></feed>`, "/a"},
		"a feed cut after a link":      {`<feed><entry><link href="/a">`, "/a " + errUnclosed.Error()},
		"open tags before a link":      {feed("<item>" + breaks + "<link>/a</link></item>" + second), "/a /b"},
		"an item's list of items":      {feed("<item><tags><item>tea</item></tags><link>/a</link></item>"), "/a"},
		"an open quote":                {feed(`<item><description>see <a href="http://x/...</description><link>/a</link></item>` + second + third), "/a /b /c"},
		"an open quote to the end":     {feed(`<item><enclosure url='/a.mp3/><link>/a</link></item>` + second), "/a /b"},
		"markup in an attribute":       {`<feed><entry><link title="<b>Tea</b>" href="/a"/></entry></feed>`, "/a"},
	} {
		listing, err := Read(strings.NewReader(c.body), "", nil)
		if got := summarize(listing); got != c.want || err != nil {
			t.Errorf("%s: got %q and %v, want %q", name, got, err, c.want)
		}
	}
}
