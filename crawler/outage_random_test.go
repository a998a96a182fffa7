package crawler

import (
	"fmt"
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
	random *rand.Rand
	topics map[string]string   // of the pages that exist
	titles map[string][]string // all that each path has had
	edits  int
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
		case kind == 1:
			s.publish(fresh, s.topics[path])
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

// startOutage has one begin after a few requests, so perhaps in the middle of a
// pass, and end after some more, or else when the next one is set.
func (s *changingSite) startOutage() {
	days := badDays()
	bad := days[slices.Sorted(maps.Keys(days))[s.random.IntN(len(days))]]
	from := s.random.Int64N(12)
	to := from + 6 + s.random.Int64N(80)
	var requests atomic.Int64
	s.setBadDay(func(out http.ResponseWriter, r *http.Request) bool {
		n := requests.Add(1)
		return n > from && n <= to && bad(out, r)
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
		if versions := len(s.titles[path]); versions == 0 || kind == "changed" && versions == 1 || kind == "removed" && exists {
			s.t.Errorf("an outage caused the entry %q", entry)
		}
	}
	for _, document := range s.column(`SELECT url || ' ' || title FROM documents WHERE url NOT LIKE '%/'`) {
		if path, title, _ := strings.Cut(document, " "); !slices.Contains(s.titles[path], title) {
			s.t.Errorf("%s has the title %q, which it never had", path, title)
		}
	}
}

func TestAnyMixOfOutagesChangesAndCrashesEndsWithTheSite(t *testing.T) {
	skipIfShort(t)
	for _, seed := range []uint64{1, 7} {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			inWorld(t, func(w *world) {
				s := &changingSite{world: w, random: rand.New(rand.NewPCG(seed, 0)), topics: map[string]string{}, titles: map[string][]string{}}
				for _, path := range w.crawlCorpus(16, "pagerank.interval: 1d") {
					s.publish(path, path)
				}
				cursor := w.number(`SELECT max(id) FROM changes`)
				for range 8 {
					if s.random.IntN(2) == 0 {
						s.change()
					}
					if s.random.IntN(3) == 0 {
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
