package subresource

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/tiercel-crawler/tiercel/crawler/fetch/hostgate"
	"github.com/tiercel-crawler/tiercel/crawler/render/browser"
)

const (
	maxCacheBytes   = 64 << 20
	maxCacheEntries = 10_000
)

// scriptCache holds scripts and style sheets, since interception turns the browser's cache off.
type scriptCache struct {
	fetching hostgate.Gate // pages that want the same script at once share one request

	mu      sync.Mutex
	entries *simplelru.LRU[scriptKey, cachedScript]
	bytes   int
}

// scriptKey is equal for the requests that may share an answer, unless its Vary says otherwise.
type scriptKey struct {
	url string
	// origin is that of the asking page, which a server may name in its answer.
	origin                       string
	allowsPrivate, fromOtherSite bool
}

type cachedScript struct {
	response *browser.Response
	// variant holds the values, in its request, of the headers that the answer varies by.
	variant string
	// mustValidate says that the server wants to be asked at each use.
	mustValidate bool
	expires      time.Time
}

func newScriptCache() *scriptCache {
	c := &scriptCache{}
	c.entries, _ = simplelru.NewLRU(maxCacheEntries, func(_ scriptKey, old cachedScript) { c.bytes -= len(old.response.Body) }) // only a size below 1 fails
	return c
}

// get returns a response from the cache, or else from send. Entries last for the whole
// crawl unless expire is set, as it is for a crawl that has to notice a new release of a site.
func (c *scriptCache) get(
	ctx context.Context, key scriptKey, header http.Header, expire bool, send func(validators http.Header) (*browser.Response, error),
) (*browser.Response, error) {
	release, err := c.fetching.Hold(ctx, key.url, 1)
	if err != nil {
		return nil, err
	}
	defer release()
	cached, ok := c.lookUp(key)
	ok = ok && cached.variant == variantOf(cached.response, header)
	isStale := cached.mustValidate || (expire && time.Now().After(cached.expires))
	if ok && !isStale {
		return cached.response, nil
	}
	validators := http.Header{}
	if ok {
		for from, to := range map[string]string{"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"} {
			value := cached.response.Header.Get(from)
			if value != "" {
				validators.Set(to, value)
			}
		}
	}
	response, err := send(validators)
	if err != nil {
		return nil, err
	}
	if ok && response.Status == http.StatusNotModified {
		response = cached.response
	}
	c.store(key, header, response)
	return response, nil
}

func variantOf(response *browser.Response, request http.Header) string {
	var values []string
	for _, name := range listIn(response.Header, "Vary") {
		values = append(values, request.Get(name))
	}
	return strings.Join(values, "\n")
}

// listIn returns the items of a header that is a list, in lower case.
func listIn(header http.Header, name string) []string {
	return strings.FieldsFunc(strings.ToLower(strings.Join(header.Values(name), ",")), func(c rune) bool { return c == ',' || c == ' ' })
}

func (c *scriptCache) lookUp(key scriptKey) (cachedScript, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.entries.Get(key)
}

func (c *scriptCache) store(key scriptKey, request http.Header, response *browser.Response) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(key)
	entry, cacheable := cacheEntry(response)
	if !cacheable {
		return
	}
	entry.variant = variantOf(response, request)
	c.entries.Add(key, entry)
	for c.bytes += len(response.Body); c.bytes > maxCacheBytes; {
		c.entries.RemoveOldest()
	}
}

func cacheEntry(response *browser.Response) (entry cachedScript, cacheable bool) {
	// An application's server answers any unknown path with its front page, also for a moment during a release.
	isPage := strings.HasPrefix(response.Header.Get("Content-Type"), "text/html")
	cacheable = response.Status == http.StatusOK && !isPage && !slices.Contains(listIn(response.Header, "Vary"), "*")
	entry.response = &browser.Response{Status: response.Status, Header: response.Header.Clone(), Body: response.Body}
	entry.response.Header.Del("Set-Cookie")
	for _, directive := range listIn(response.Header, "Cache-Control") {
		name, value, _ := strings.Cut(directive, "=")
		switch name {
		case "no-store":
			cacheable = false
		case "no-cache":
			entry.mustValidate = true
		case "max-age":
			seconds, _ := strconv.ParseInt(value, 10, 32) // too large a number gives the largest, and a bad one 0
			entry.expires = time.Now().Add(time.Duration(seconds) * time.Second)
			entry.mustValidate = entry.mustValidate || seconds <= 0
		}
	}
	return entry, cacheable
}
