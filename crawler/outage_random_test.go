package crawler

import (
	"flag"
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

// changingSite is the first site of a world, with a record of all that its pages have really been.
type changingSite struct {
	*world
	random    *rand.Rand
	topics    map[string]string   // of the pages that exist
	titles    map[string][]string // all that each path has had
	rewritten map[string]bool     // at this path, or at one from which it has moved
	edits     int
}

func (s *changingSite) publish(path, topic string) {
	s.topics[path], s.titles[path] = topic, append(s.titles[path], testweb.Article(topic).Title)
	s.site.Set(path, testweb.Article(topic))
}

// change makes a real change to a few pages, which leaves the site large enough for a hold.
func (s *changingSite) change() {
	paths := slices.Sorted(maps.Keys(s.topics))
	s.random.Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
	kind := s.random.IntN(4)
	for _, path := range paths[:1+s.random.IntN(3)] {
		s.edits++
		switch fresh := fmt.Sprint("/new", s.edits); {
		case kind == 0:
			s.publish(path, fresh)
			s.rewritten[path] = true
		case kind == 1:
			s.publish(fresh, s.topics[path])
			s.rewritten[fresh] = s.rewritten[path]
			s.site.Set(path, testweb.Redirect(http.StatusMovedPermanently, fresh))
			delete(s.topics, path)
		case kind == 2 && len(s.topics) > 14:
			s.site.Set(path, http.NotFoundHandler())
			delete(s.topics, path)
		default:
			s.publish(fresh, fresh)
		}
	}
	s.site.Set("/", testweb.Article("home", slices.Sorted(maps.Keys(s.topics))...))
}

// madeUpAnswer returns one way in which a page may answer during an outage.
func (s *changingSite) madeUpAnswer() http.HandlerFunc {
	pick := func(choices ...int) int { return choices[s.random.IntN(len(choices))] }
	var requests atomic.Int64
	token := func() string { return fmt.Sprintf("%x", requests.Add(1)*0x9e3779b97f4a7c1) }
	notice := testweb.Page{Title: "Soon", Text: testweb.Prose(s.random.Int64(), pick(6, 100, 400))}
	status, redirect := pick(200, 202, 204, 400, 401, 403, 404, 410, 451, 500, 503), pick(301, 302, 303, 307, 308)
	leadTo := func(target func(path string) string) http.HandlerFunc {
		return func(out http.ResponseWriter, r *http.Request) {
			testweb.Redirect(redirect, target(r.URL.Path)).ServeHTTP(out, r)
		}
	}
	answers := []http.HandlerFunc{
		testweb.Reply{Status: status}.ServeHTTP,
		testweb.Reply{Type: "text/html", Body: "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03\x01\x02"}.ServeHTTP,
		notice.ServeHTTP,
		func(out http.ResponseWriter, r *http.Request) {
			testweb.Page{Title: "Soon", Text: notice.Text + " You asked for " + r.URL.Path + " as " + token()}.ServeHTTP(out, r)
		},
		func(out http.ResponseWriter, r *http.Request) {
			testweb.Page{Title: r.URL.Path, Text: "<h1>" + testweb.Prose(r.URL.Path, 4) + "</h1>"}.ServeHTTP(out, r)
		},
		func(out http.ResponseWriter, r *http.Request) {
			out.Header().Set("X-Robots-Tag", "noindex")
			s.site.ServeHTTP(out, r)
		},
		leadTo(func(string) string { return "/" + wallPrefix + token() }),
		leadTo(func(path string) string { return "/" + wallPrefix + "?back=" + path }),
		leadTo(func(path string) string { return "http://staging.test" + path }),
		leadTo(func(path string) string { return path }),
		leadTo(func(path string) string {
			if trimmed, ok := strings.CutSuffix(path, "~"); ok {
				return trimmed
			}
			return path + "~"
		}),
	}
	return answers[s.random.IntN(len(answers))]
}

// wallPrefix starts the paths of a sign-in page, which exists also while there is no outage.
const wallPrefix = "gate"

// startOutage makes one up from a few kinds of answer, among which the pages are shared out. It begins
// after a few requests, so perhaps in the middle of a pass, and ends after some more, or when the next is set.
func (s *changingSite) startOutage() {
	answers := make([]http.HandlerFunc, 1+s.random.IntN(3))
	for i := range answers {
		answers[i] = s.madeUpAnswer()
	}
	spared := []string{"", "/", "/robots.txt"}[s.random.IntN(3)]
	from := s.random.Int64N(12)
	to := from + 12 + s.random.Int64N(120)
	var requests atomic.Int64
	s.setBadDay(func(out http.ResponseWriter, r *http.Request) bool {
		n, path := requests.Add(1), r.URL.Path
		switch {
		case strings.HasPrefix(path, "/"+wallPrefix):
			testweb.Article("sign in").ServeHTTP(out, r)
		case n <= from, n > to, path == spared:
			return false
		default:
			answers[int(crc32.ChecksumIEEE([]byte(strings.TrimSuffix(path, "~"))))%len(answers)](out, r)
		}
		return true
	})
}

// run crawls in one of several ways. A crawl that is cut short loses all that it
// had not decided, as it does when it is killed.
func (s *changingSite) run() {
	time.Sleep(time.Duration(s.random.IntN(90)) * time.Minute)
	switch s.random.IntN(4) {
	case 0:
		s.crawlWith(func(o *Options) { o.Refresh, o.For = true, time.Duration(500+s.random.IntN(6000))*time.Millisecond })
	case 1:
		stop := s.watch()
		time.Sleep(time.Duration(s.random.IntN(1800)) * time.Second)
		stop()
	default:
		s.refresh()
	}
}

// wantOnlyRealNews checks the changes after a cursor, and that each document is a version of its page.
func (s *changingSite) wantOnlyRealNews(cursor float64) {
	s.t.Helper()
	for _, entry := range s.column(`SELECT kind || ' ' || url FROM changes WHERE id > ?`, cursor) {
		kind, path, _ := strings.Cut(entry, " ")
		_, exists := s.topics[path]
		neverExisted := len(s.titles[path]) == 0
		madeUp := map[string]bool{"added": neverExisted, "changed": !s.rewritten[path], "removed": neverExisted || exists}
		if madeUp[kind] {
			s.t.Errorf("an outage caused the entry %q", entry)
		}
	}
	for _, document := range s.column(`SELECT url || ' ' || title FROM documents WHERE url NOT LIKE '%/'`) {
		if path, title, _ := strings.Cut(document, " "); !slices.Contains(s.titles[path], title) {
			s.t.Errorf("%s has the title %q, which it never had", path, title)
		}
	}
}

var outageSeeds = flag.Uint64("outage-seeds", 6, "how many runs the test of made-up outages makes") //nolint:gochecknoglobals // a flag

// A seed fixes what the site does. The crawl draws its samples at random, so repeat a failing seed with -count.
func TestAnyMixOfOutagesChangesAndCrashesEndsWithTheSite(t *testing.T) {
	skipIfShort(t)
	for seed := range *outageSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			inWorld(t, func(w *world) {
				s := &changingSite{
					world: w, random: rand.New(rand.NewPCG(seed, 0)),
					topics: map[string]string{}, titles: map[string][]string{}, rewritten: map[string]bool{},
				}
				for _, path := range w.crawlCorpus(16, "pagerank.interval: 1d") {
					s.publish(path, path)
				}
				cursor := w.number(`SELECT max(id) FROM changes`)
				for range 8 {
					if s.random.IntN(2) == 0 {
						s.change()
					}
					if s.random.IntN(2) == 0 {
						s.startOutage()
					}
					s.run()
					s.wantOnlyRealNews(cursor)
				}

				s.setBadDay(nil)
				s.refresh()
				s.wantOnlyRealNews(cursor)
				want := []string{"/ " + testweb.Article("home").Title}
				for path, topic := range s.topics {
					want = append(want, path+" "+testweb.Article(topic).Title)
				}
				w.want(`SELECT url || ' ' || title FROM documents`, want...)
				w.want(`SELECT origin FROM _outage UNION SELECT origin FROM _held_page`)
			})
		})
	}
}
