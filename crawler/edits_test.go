package crawler

import (
	"fmt"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/storage"
)

// story is a long article with some markup at its end.
func story(title, markup string) testweb.Reply {
	return testweb.Reply{Body: fmt.Sprintf("<!doctype html><title>%s</title><article><p>%s<p>%s</article>", title, testweb.Prose("story", 400), markup)}
}

func (w *world) lastChange(path string) (lines string) {
	w.withDB(func(db *storage.DB) {
		page := must(report.Find(w.t.Context(), db, "http://a.test"+path))(w.t)
		for _, line := range must(report.LastChange(w.t.Context(), db, page.ID))(w.t).Lines() {
			if line.Sign == "~ " {
				lines += line.Text
			}
		}
	})
	return lines
}

func TestAChangeShowsInTheDiffAlsoOfANearCopy(t *testing.T) {
	const text = `Please read <a href="%s">the latest report</a>, filed <time>%s</time>, before the meeting.`
	inWorld(t, func(w *world) {
		w.site.Set("/", story("Report", "The original."))
		w.site.Set("/copy", story("Report", fmt.Sprintf(text, "/march.zip?token=1", "eilen")))
		w.crawl("/")
		w.crawl("/copy")
		for _, step := range []struct{ title, target, changes, diff string }{
			{"Report", "/march.zip?token=2", "0", ""},
			{"Report", "/april.zip", "1", "Please read the latest report [-</march.zip>-]{+</april.zip>+}, filed [-eilen-]{+viikko sitten+}, before the meeting."},
			{"Report 2", "/april.zip", "1", "Title: [-Report-]{+Report 2+}"},
		} {
			w.site.Set("/copy", story(step.title, fmt.Sprintf(text, step.target, "viikko sitten")))
			w.refresh()
			w.wantField("/copy", "duplicate || change_count", "near"+step.changes)
			if got := w.lastChange("/copy"); got != step.diff {
				w.t.Errorf("with %s: got %q, want %q", step.target, got, step.diff)
			}
		}
	})
}
