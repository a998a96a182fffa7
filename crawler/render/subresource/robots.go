package subresource

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/tiercel-crawler/tiercel/crawler/fetch"
	"github.com/tiercel-crawler/tiercel/crawler/fetch/hostgate"
	"github.com/tiercel-crawler/tiercel/crawler/fetch/robots"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

const (
	maxRobotsOrigins = 1024
	// robotsFailureTTL is how long a robots.txt that cannot be read forbids all.
	robotsFailureTTL = 10 * time.Second
)

// robotsCache holds the robots.txt of the origins that pages make requests to.
// The crawl's own is out of reach: it is in the database, which workers do not have.
type robotsCache struct {
	userAgent string
	entries   *lru.Cache[string, robotsEntry]
	fetching  hostgate.Gate
}

type robotsEntry struct {
	rules   *robots.Rules
	err     error // in place of rules
	expires time.Time
}

func newRobotsCache(userAgent string) *robotsCache {
	entries, _ := lru.New[string, robotsEntry](maxRobotsOrigins) // only a size below 1 fails
	return &robotsCache{userAgent: userAgent, entries: entries}
}

// NoteRobots takes the crawl's own visit to a robots.txt, which spares asking for it again.
func (l *Loader) NoteRobots(v *visit.Visit) {
	if weburl.RequestURI(v.URL) != "/robots.txt" {
		return
	}
	isAbsent := v.Outcome != visit.Redirected && robots.Absent(v.Status)
	if v.Outcome == visit.Fetched || isAbsent {
		l.robots.entries.Add(weburl.Origin(v.URL), l.robots.parse(v.Robots))
	} else {
		l.robots.entries.Remove(weburl.Origin(v.URL))
	}
}

func (c *robotsCache) parse(body []byte) robotsEntry {
	return robotsEntry{rules: robots.Parse(body, c.userAgent), expires: time.Now().Add(robots.TTL)}
}

// check returns an error unless a page may ask for a URL.
func (c *robotsCache) check(ctx context.Context, url string, page *Page) error {
	origin := weburl.Origin(url)
	release, err := c.fetching.Hold(ctx, origin, 1)
	if err != nil {
		return err
	}
	defer release()
	entry, ok := c.entries.Get(origin)
	if !ok || time.Now().After(entry.expires) {
		body, err := fetchRobots(ctx, origin, page)
		// These say nothing of the origin: another page may have more time, or be allowed there.
		failure, ok := errors.AsType[*fetch.Error](err)
		isPrivate, ranOutOfTime := ok && failure.Kind == fetch.Private, err != nil && ctx.Err() != nil
		if isPrivate || ranOutOfTime {
			return err
		}
		entry = c.parse(body)
		if err != nil {
			entry = robotsEntry{err: fmt.Errorf("its robots.txt cannot be read: %w", err), expires: time.Now().Add(robotsFailureTTL)}
		}
		c.entries.Add(origin, entry)
	}
	if entry.err != nil {
		return entry.err
	}
	allowed, rule := entry.rules.Check(weburl.RequestURI(url))
	if !allowed {
		return fmt.Errorf("robots.txt says %q", rule)
	}
	return nil
}

// fetchRobots returns no body and no error for an origin that has no robots.txt.
func fetchRobots(ctx context.Context, origin string, page *Page) (body []byte, err error) {
	url := origin + "/robots.txt"
	for range robots.MaxRedirects + 1 {
		var location string
		err := page.do(ctx, false, fetch.Request{URL: url}, func(r *fetch.Response) (err error) {
			switch {
			case r.Status/100 == 2:
				body, err = io.ReadAll(io.LimitReader(r.Body, robots.MaxSize))
			case r.Status/100 == 3:
				location = r.Header.Get("Location")
			case !robots.Absent(r.Status):
				err = &fetch.Error{Kind: fetch.Unreachable, Reason: r.Reason()}
			}
			return err
		})
		if err != nil || location == "" {
			return body, err
		}
		if url, err = page.loader.normalizer.Base(url, "").Resolve(location); err != nil {
			return nil, fmt.Errorf("it redirects to %.200q: %w", location, err)
		}
	}
	return nil, nil
}
