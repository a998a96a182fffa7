package subresource

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/tiercel-crawler/tiercel/crawler/render/browser"
)

const (
	maxCacheBytes   = 64 << 20
	maxCacheEntries = 10_000
)

// scriptCache holds scripts and style sheets, since interception turns the browser's cache off.
type scriptCache struct {
	fetching limiter // pages that want the same script at once share one request

	mu      sync.Mutex
	entries *simplelru.LRU[string, cachedScript]
	bytes   int
}

type cachedScript struct {
	response *browser.Response
	// mustValidate says that the server wants to be asked at each use.
	mustValidate bool
	expires      time.Time
}

func newScriptCache() *scriptCache {
	c := &scriptCache{}
	c.entries, _ = simplelru.NewLRU(maxCacheEntries, func(_ string, old cachedScript) { c.bytes -= len(old.response.Body) }) // only a size below 1 fails
	return c
}

// get returns a response from the cache, or else from send. Entries last for the whole
// crawl unless expire is set, as it is for a crawl that has to notice a new release of a site.
func (c *scriptCache) get(ctx context.Context, key string, expire bool, send func(validators http.Header) (*browser.Response, error)) (*browser.Response, error) {
	release, err := c.fetching.acquire(ctx, key, 1)
	if err != nil {
		return nil, err
	}
	defer release()
	cached, ok := c.lookUp(key)
	if ok && !cached.mustValidate && (!expire || time.Now().Before(cached.expires)) {
		return cached.response, nil
	}
	validators := http.Header{}
	if ok {
		for from, to := range map[string]string{"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"} {
			if value := cached.response.Header.Get(from); value != "" {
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
	c.store(key, response)
	return response, nil
}

func (c *scriptCache) lookUp(key string) (cachedScript, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.entries.Get(key)
}

func (c *scriptCache) store(key string, response *browser.Response) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(key)
	entry, cacheable := cacheEntry(response)
	if !cacheable {
		return
	}
	c.entries.Add(key, entry)
	for c.bytes += len(response.Body); c.bytes > maxCacheBytes; {
		c.entries.RemoveOldest()
	}
}

func cacheEntry(response *browser.Response) (entry cachedScript, cacheable bool) {
	// An application's server answers any unknown path with its front page, also for a moment during a release.
	cacheable = response.Status == http.StatusOK && !strings.HasPrefix(response.Header.Get("Content-Type"), "text/html")
	entry.response = &browser.Response{Status: response.Status, Header: response.Header.Clone(), Body: response.Body}
	entry.response.Header.Del("Set-Cookie")
	for directive := range strings.SplitSeq(strings.ToLower(strings.Join(response.Header.Values("Cache-Control"), ",")), ",") {
		switch name, value, _ := strings.Cut(strings.TrimSpace(directive), "="); name {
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
