package crawler

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

// publisher is a site on which nothing goes wrong, with mirrors that copy it now and then.
type publisher struct {
	*world
	random  *rand.Rand
	mirrors []*testweb.Site
	posts   map[string]testweb.Page // by path
	moved   map[string]string       // the new path, by the old
	changed map[string]bool
	texts   int // written so far
}

func (p *publisher) write() testweb.Page {
	p.texts++
	return testweb.Article(p.texts)
}

func (p *publisher) paths() []string { return slices.Sorted(maps.Keys(p.posts)) }

// work adds, edits, rewrites or moves a post. None changes twice: a mirror that
// has missed one change, and then gets a new text and title, looks as if a portal had replaced it.
func (p *publisher) work() {
	path := p.paths()[p.random.IntN(len(p.posts))]
	post, rewritten := p.posts[path], p.write()
	newPath := fmt.Sprint("/post", p.texts)
	job := p.random.IntN(5)
	if p.changed[path] {
		job = 0
	}
	switch job {
	case 0:
		path, post = newPath, rewritten
	case 1:
		post.Text += " " + testweb.Prose(newPath, 20)
	case 2:
		post.Text = rewritten.Text
	case 3:
		post = rewritten
	case 4:
		delete(p.posts, path)
		p.moved[path], path = newPath, newPath
	}
	p.posts[path], p.changed[path] = post, true
}

// upload serves the posts, and the front page at two addresses.
func (p *publisher) upload(site *testweb.Site, front testweb.Page) {
	for path, post := range p.posts {
		site.Set(path, post)
	}
	for from, to := range p.moved {
		site.Set(from, testweb.Redirect(http.StatusMovedPermanently, to))
	}
	front.Links = p.paths()
	site.Set("/", front)
	site.Set("/index.html", front)
}

// release uploads an edition to the site, and to those of its mirrors that are on time.
func (p *publisher) release(edition int) {
	front := frontPage(-edition)
	p.upload(p.site, front)
	for _, mirror := range p.mirrors {
		if edition == 0 || p.random.IntN(2) == 0 {
			p.upload(mirror, front)
		}
	}
}

func TestAHealthySiteAndItsMirrorsRaiseNoAlarm(t *testing.T) {
	skipIfShort(t)
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			inWorld(t, func(w *world) {
				p := &publisher{
					world: w, random: rand.New(rand.NewPCG(seed, 0)),
					changed: map[string]bool{}, posts: map[string]testweb.Page{}, moved: map[string]string{},
					mirrors: []*testweb.Site{w.network.Site("b.test"), w.network.Site("c.test")},
				}
				for _, path := range numbered("/first%d", 1+p.random.IntN(12)) {
					p.posts[path] = p.write()
				}
				w.configure("layers.pins: [{match: ., layer: daily}]")
				for edition := range 6 {
					p.release(edition)
					w.crawlWith(func(o *Options) { o.Refresh = true }, "/", "/index.html", "http://b.test/", "http://c.test/")
					time.Sleep(time.Hour)
					for range p.random.IntN(4) {
						p.work()
					}
				}
				w.want(`SELECT type || ' ' || url || ' ' || detail FROM events WHERE type <> 'page.changed'`)
			})
		})
	}
}
