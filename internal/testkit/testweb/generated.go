package testweb

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/zeebo/xxh3"
)

// Generated is a site of any size that holds nothing in memory. Its pages are
// /0 and up, each about 1.5 KB. They form a tree, with further links to pages
// anywhere, and three in ten are exact copies of another.
type Generated struct {
	Pages int
	// Links is how many links a page has beside those of the tree.
	Links int
	// Latency is the wait before every answer.
	Latency time.Duration
}

func (g Generated) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	const children, words = 8, 200
	time.Sleep(g.Latency)
	n, err := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/"))
	if err != nil || n < 0 || n >= g.Pages {
		http.NotFound(w, r)
		return
	}
	topic := n
	if n%10 >= 7 {
		topic = n/20*10 + n%10 - 7 // an original, far away
	}
	name := r.Host + strconv.Itoa(topic)
	page := Page{Title: Prose("title "+name, 4), Text: Prose(name, words)}
	for child := children*n + 1; child <= children*n+children && child < g.Pages; child++ {
		page.Links = append(page.Links, "/"+strconv.Itoa(child))
	}
	for i := range g.Links {
		// Squaring favours low numbers, as real links favour pages near the top.
		share := float64(xxh3.HashStringSeed(r.URL.Path, uint64(i))>>11) / (1 << 53)
		page.Links = append(page.Links, "/"+strconv.Itoa(int(share*share*float64(g.Pages))))
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, page.String()) // the client may hang up
}
