package crawler

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

const priceSelectors = "content.pages: [{match: /shop, include: ['#price', .stock]}]"

func product(id any, price string) testweb.Page {
	return testweb.Page{Title: "Product", Text: testweb.Prose(id, 80) + price + `<p class="stock">In stock.</p>`}
}

func priceOf(euros int) string { return fmt.Sprintf(`<p id="price">It costs %d euros.</p>`, euros) }

func TestProductsOfOnePriceAreAllWatched(t *testing.T) {
	inWorld(t, func(w *world) {
		const products = 40
		home := testweb.Article("home")
		for i := range products {
			home.Links = append(home.Links, fmt.Sprint("/shop?id=", i))
			w.site.Set(home.Links[i], product(i, priceOf(10)))
		}
		w.site.Set("/", home)
		w.configure(priceSelectors)
		w.crawl("/")
		w.want(`SELECT count(*) FROM documents WHERE text = 'It costs 10 euros.' || char(10) || 'In stock.'`, fmt.Sprint(products))
		w.want(`SELECT parameter FROM url_rules`)
	})
}

func TestEqualBodiesAreReadByTheirOwnSelectors(t *testing.T) {
	inWorld(t, func(w *world) {
		w.site.Set("/shop", product(1, priceOf(10)))
		w.site.Set("/other", product(1, priceOf(10)))
		w.configure(priceSelectors, "content.exclude: [.stock]", "fetch.per_host: 1")
		w.crawl("/shop", "/other")
		w.want(`SELECT url FROM documents WHERE text = 'It costs 10 euros.'`, "/shop")
		w.want(`SELECT url FROM documents WHERE length(text) > 100 AND text NOT LIKE '%In stock%'`, "/other")
	})
}

func TestAnEditOfSelectorsAppliesDuringAWatch(t *testing.T) {
	inWorld(t, func(w *world) {
		const pace = "layers.pins: [{match: /shop, layer: realtime}]\nlayers.realtime.interval: 1m"
		w.opts.pollInterval = time.Second
		w.site.Set("/shop", product(1, priceOf(10)))
		w.configure(pace)
		stop := w.watch("/shop")
		time.Sleep(5 * time.Second)
		w.configure(pace, priceSelectors)
		time.Sleep(5 * time.Second)
		w.want(`SELECT text || fetch_count || change_count FROM documents JOIN pages USING (url)`, "It costs 10 euros.\nIn stock.10")

		w.site.Set("/shop", product(2, priceOf(20)))
		time.Sleep(time.Minute)
		stop()
		w.want(`SELECT number || reread FROM _versions`, "10", "21", "30")
		w.want(`SELECT version FROM _change_versions WHERE reread`, "2")
		w.want(`SELECT text FROM documents`, "It costs 20 euros.\nIn stock.")
	})
}

func TestASelectorThatStopsMatchingIsWarnedOf(t *testing.T) {
	inWorld(t, func(w *world) {
		const warning = "the selector #price matched this page before"
		w.site.Set("/shop", product(1, priceOf(10)))
		w.site.Set("/shop/never", product(2, ""))
		w.configure(priceSelectors)
		w.crawl("/shop", "/shop/never")
		w.wantPage("/shop/never", "ok", "nothing matches #price")

		for i := range 2 {
			w.site.Set("/shop", product(i, `<p id="cost">It costs 10 euros.</p>`))
			w.site.Set("/shop/never", product(3+i, ""))
			w.refresh()
		}
		w.want(`SELECT url || ' ' || selector FROM _lost_selectors`, "/shop #price")
		if log := w.log.String(); strings.Count(log, warning) != 1 {
			t.Errorf("want one warning in:\n%s", log)
		}
		w.site.Set("/shop", product(1, priceOf(10)))
		w.refresh()
		w.want(`SELECT url FROM _lost_selectors`)
	})
}

func TestASelectorThatMatchesAgainIsNoLossOfText(t *testing.T) {
	inWorld(t, func(w *world) {
		watchOf(w, pagesByPath{"/shop": product(1, priceOf(10))}, "content.pages: [{match: /shop, include: ['#price']}]")
		w.later(pagesByPath{"/shop": product(1, `<p id="cost">It costs 10 euros.</p>`)})
		w.later(pagesByPath{"/shop": product(1, priceOf(20))})
		w.want(`SELECT text FROM documents`, "It costs 20 euros.")
		w.want(`SELECT type FROM events`, "selector.lost")
	})
}

func TestASaleOnAllProductsIsNoOutage(t *testing.T) {
	inWorld(t, func(w *world) {
		paths := numbered("/shop/%d", 12)
		setPrices := func(price func(i int) string) {
			for i, path := range paths {
				w.site.Set(path, product(i, price(i)))
			}
		}
		setPrices(priceOf)
		w.configure(priceSelectors)
		w.crawl(paths...)
		setPrices(func(i int) string {
			return fmt.Sprintf(`<p id="price">For this week only, the price is down to %d euros.</p>`, 50+i)
		})
		w.wantNews(w.refresh, prefixAll("changed ", paths)...)
		setPrices(func(int) string { return `<p id="price">The price cannot be shown.</p>` })
		w.wantNews(w.refresh)
	})
}
