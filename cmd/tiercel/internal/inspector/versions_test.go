package inspector

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/query/report/reporttest"
	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

func TestEachVersionCanBeReadWholeAndLeftForTheNext(t *testing.T) {
	t.Parallel()
	c := reporttest.New(t)
	for _, price := range []string{"ten", "twelve", "twenty"} {
		c.Set("/", testweb.Page{Title: "Falcons", Text: "A falcon costs " + price + " crowns."})
		c.Run(crawler.Options{Refresh: true})
	}
	handler, target := inspect(t, c.Setup.Database, Access{}), "/versions?url=/&to=1"
	var texts []string
	for target != "" {
		doc := open(t, handler, target, http.StatusOK)
		texts = append(texts, doc.Find(".text").Text())
		target, _, _ = strings.Cut(doc.Find("#newer").AttrOr("href", ""), "#")
	}
	expect.Equal(t, "texts", texts, []string{"A falcon costs ten crowns.", "A falcon costs twelve crowns.", "A falcon costs twenty crowns."})
}

func TestACutComparisonSaysHowToSeeAll(t *testing.T) {
	t.Parallel()
	const paragraphs = 310
	c := reporttest.New(t)
	for _, price := range []string{"ten", "twelve"} {
		var text []string
		for i := range paragraphs {
			text = append(text, fmt.Sprintf("Falcon number %d of our mews costs %s crowns.", i, price))
		}
		c.Set("/", testweb.Page{Title: "Falcons", Text: strings.Join(text, "</p><p>")})
		c.Run(crawler.Options{Refresh: true})
	}
	handler := inspect(t, c.Setup.Database, Access{})
	for target, command := range map[string]string{"/page?url=/": "diff /", "/versions?url=/": "diff / --from 1 --to 2"} {
		shows(t, c, target, "#change .command", "tiercel "+command+" --db crawl.db")
		whole, _, _ := strings.Cut(open(t, handler, target, http.StatusOK).Find("#change .note a").AttrOr("href", ""), "#")
		expect.Equal(t, "rows at "+whole, open(t, handler, whole, http.StatusOK).Find(".diff tbody tr").Length(), paragraphs)
	}
}
