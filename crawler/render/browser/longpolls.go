package browser

import (
	"regexp"
	"slices"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/zeebo/xxh3"

	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

const (
	maxLongPolls = 4096
	// longPollMemory lets a crawl that goes on for days find out that it was only an outage.
	longPollMemory = time.Hour
	// longPollGrace is how long a known long poll is waited for. Its first answer may come at once, with data.
	longPollGrace = time.Second
)

var (
	word = regexp.MustCompile(`[\w-]+`)
	// generated matches a word that a program made: an id, a time or a token.
	generated = regexp.MustCompile(`\d|[A-Z].*[A-Z]`)
)

// longPolls remembers the requests that a site's pages have waited for in vain. Nothing else tells
// a long poll from data that is slow, so the first page to make one waits until its time is up.
type longPolls struct{ learnt *lru.Cache[uint64, time.Time] }

func newLongPolls() longPolls {
	learnt, _ := lru.New[uint64, time.Time](maxLongPolls) // only a size below 1 fails
	return longPolls{learnt}
}

func (l longPolls) learn(shape uint64) { l.learnt.Add(shape, time.Now()) }

func (l longPolls) has(shape uint64) bool {
	at, ok := l.learnt.Get(shape)
	return ok && time.Since(at) < longPollMemory
}

// shapeOf returns what is equal for the same request from any page of a site. An id
// that is also in the page's URL counts, since that request is for the page's own data.
func shapeOf(request *Request, pageURL string) uint64 {
	const maxBodyBytes = 4096
	origin := weburl.Origin(request.URL)
	pageWords := word.FindAllString(strings.TrimPrefix(pageURL, weburl.Origin(pageURL)), -1)
	text := strings.TrimPrefix(request.URL, origin) + " " + string(request.Body[:min(len(request.Body), maxBodyBytes)])
	text = word.ReplaceAllStringFunc(text, func(w string) string {
		if generated.MatchString(w) && !slices.Contains(pageWords, w) {
			return "*"
		}
		return w
	})
	return xxh3.HashString(strings.Join([]string{weburl.Host(pageURL), request.Method, origin, text}, " "))
}
