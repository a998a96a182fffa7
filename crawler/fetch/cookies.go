package fetch

import (
	"slices"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/tiercel-crawler/tiercel/internal/cookie"
	"github.com/tiercel-crawler/tiercel/internal/scope"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

const (
	maxCookieSites = 4096
	maxRedirects   = 4096
)

// Cookies decides which cookies outlive their visit. A link that switches the
// language or the currency must not change the pages after it, so a cookie only
// follows its visit's redirects. It is kept for its site in two cases: a seed
// set it, or a redirect that led back to the URL that was asked for, as a gate does.
//
// A Cookies is for one goroutine.
type Cookies struct {
	sites     *simplelru.LRU[string, cookie.Jar] // by registrable domain
	redirects *simplelru.LRU[string, redirect]   // by the URL whose last answer it was
}

// redirect is an answer that named another URL.
type redirect struct {
	location string
	set      []cookie.Cookie
	// carried also has those of the redirects that led here, of any site.
	carried []cookie.Cookie
}

// NewCookies returns an empty store.
func NewCookies() *Cookies {
	// Only a size below one fails.
	sites, _ := simplelru.NewLRU[string, cookie.Jar](maxCookieSites, nil)
	redirects, _ := simplelru.NewLRU[string, redirect](maxRedirects, nil)
	return &Cookies{sites, redirects}
}

// For returns the cookies that a task starts with.
func (c *Cookies) For(task visit.Task) cookie.Jar {
	carried := c.carriedTo(task)
	if c.sites.Len() == 0 && len(carried) == 0 {
		return nil
	}
	site := weburl.Domain(task.URL)
	jar, _ := c.sites.Get(site)
	carried = slices.DeleteFunc(slices.Clone(carried), func(one cookie.Cookie) bool { return one.Site() != site })
	return jar.With(carried, time.Now())
}

func (c *Cookies) carriedTo(task visit.Task) []cookie.Cookie {
	if from, ok := c.redirects.Get(task.RedirectedFrom); ok && from.location == task.URL {
		return from.carried
	}
	return nil
}

// Note takes the cookies of a task's visit. It reports whether the same URL would now be sent other cookies.
func (c *Cookies) Note(task visit.Task, v *visit.Visit) (changed bool) {
	if task.Want == visit.WantSeed {
		c.keep(v.Cookies)
	}
	if v.Outcome != visit.Redirected {
		c.redirects.Remove(v.URL)
		return false
	}
	carried := cookie.Jar(c.carriedTo(task)).With(v.Cookies, time.Time{}) // nothing has expired by then, so deletions are carried too
	c.redirects.Add(v.URL, redirect{location: v.Location, set: v.Cookies, carried: carried})
	c.keep(c.setOnTheWayBack(v.URL))
	now := time.Now()
	return c.For(task).Header(task.URL, now) != task.Cookies.Header(task.URL, now)
}

// setOnTheWayBack returns the cookies of the redirects from a URL back to itself, its own last.
func (c *Cookies) setOnTheWayBack(url string) (set []cookie.Cookie) {
	first, _ := c.redirects.Peek(url)
	at := first.location
	for range scope.MaxRedirects {
		if at == url {
			return append(set, first.set...)
		}
		next, ok := c.redirects.Peek(at)
		if !ok {
			break
		}
		set, at = append(set, next.set...), next.location
	}
	return nil
}

func (c *Cookies) keep(cookies []cookie.Cookie) {
	for i, one := range cookies {
		jar, _ := c.sites.Get(one.Site())
		c.sites.Add(one.Site(), jar.With(cookies[i:i+1], time.Now()))
	}
}
