package crawler

import (
	"strings"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler/filter/pdf/pdftest"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

// pdfOf returns a PDF with a heading and some prose.
func pdfOf(heading, prose string) testweb.Reply {
	const wordsPerLine = 9
	var lines []string
	for words := strings.Fields(prose); len(words) > 0; words = words[min(wordsPerLine, len(words)):] {
		lines = append(lines, strings.Join(words[:min(wordsPerLine, len(words))], " "))
	}
	page := append(pdftest.Page{{X: 50, Y: 100, Size: 20, Text: heading, Link: "/from-pdf"}}, pdftest.Lines(50, 130, lines...)...)
	return testweb.Reply{Type: "application/pdf", Body: string(pdftest.File{Pages: []pdftest.Page{page}}.Bytes())}
}

func linksTo(paths ...string) testweb.Reply {
	return testweb.Reply{Body: `<title>Files</title><p>Our files: <a href="` + strings.Join(paths, `">one</a> <a href="`) + `">one</a>`}
}

func TestFilesAreDocumentsThatStepAsideForTheirPage(t *testing.T) {
	inWorld(t, func(w *world) {
		prose := testweb.Prose("manual", 120)
		w.site.Set("/manual.pdf", pdfOf("Manual", prose))
		w.site.Set("/manual.md", testweb.Reply{Type: "text/markdown", Body: "# Manual\n\n" + prose})
		w.site.Set("/manual", testweb.Reply{Body: "<title>Manual</title><nav>Home</nav><main><h1>Manual</h1><p>" + prose})
		w.articles("/from-pdf")
		w.crawl("/manual.pdf")
		w.wantDocuments("/from-pdf", "/manual.pdf")
		w.wantField("/manual.pdf", "title", "Manual")

		w.crawl("/manual.md", "/manual")
		w.wantDocuments("/from-pdf", "/manual")
	})
}

func TestFilesWithoutTextHaveReasonsAndCostNoStoredText(t *testing.T) {
	inWorld(t, func(w *world) {
		w.configure("fetch.max_body: 8KiB")
		good := pdfOf("Terms", testweb.Prose("terms", 60))
		scan := testweb.Reply{Type: "application/pdf", Body: string(pdftest.File{Pages: []pdftest.Page{{{Raw: pdftest.Picture}}}}.Bytes())}
		cut, large := testweb.Reply{Type: good.Type, Body: good.Body[:200]}, testweb.Reply{Type: good.Type, Body: good.Body + strings.Repeat("\n", 8<<10)}
		for path, reply := range map[string]testweb.Reply{"/1.pdf": scan, "/2.pdf": scan, "/cut.pdf": cut, "/large.pdf": large, "/a.pdf": good} {
			w.site.Set(path, reply)
		}
		w.articles("/from-pdf")
		w.site.Set("/", linksTo("/1.pdf", "/2.pdf", "/cut.pdf", "/large.pdf", "/a.pdf"))
		w.crawl("/")
		w.wantPage("/1.pdf", "ok", "scan")
		w.wantPage("/cut.pdf", "error", "damaged")
		w.wantPage("/large.pdf", "skipped", "fetch.max_body")
		w.want(`SELECT url FROM pages WHERE class IS NOT NULL AND url LIKE '%.pdf'`, "/a.pdf")
		w.want(`SELECT target_url FROM broken_links`, "/cut.pdf")

		for _, reply := range []testweb.Reply{cut, large} {
			w.site.Set("/a.pdf", reply)
			w.refresh()
			w.wantPage("/a.pdf", "ok", "its last visit failed")
			w.wantDocuments("/", "/a.pdf", "/from-pdf")
			w.site.Set("/a.pdf", good)
			w.refresh()
		}

		w.configure("fetch.max_body: 1MiB")
		w.crawl()
		w.wantField("/large.pdf", "title", "Terms")
	})
}

func TestDataIsReadOnceItIsASeed(t *testing.T) {
	inWorld(t, func(w *world) {
		status := func(body string) { w.site.Set("/status", testweb.Reply{Type: "application/json", Body: body}) }
		status(`{"state":"up","version":1}`)
		w.site.Set("/", linksTo("/status"))
		w.crawl("/")
		w.wantPage("/status", "skipped", "only if it is a seed")
		w.crawl("/status")
		w.wantDocuments("/", "/status")

		status("{\n\t\"version\": 1,\n\t\"state\": \"up\"\n}\n")
		w.refresh()
		w.wantField("/status", "change_count", "0")
		status(`{"state":"down","version":1}`)
		w.refresh()
		w.wantField("/status", "change_count", "1")
	})
}

func TestLinkedLLMsTxtIsAListing(t *testing.T) {
	inWorld(t, func(w *world) {
		list := func(links string) {
			w.site.Set("/docs/llms.txt", testweb.Reply{Type: "text/plain", Body: "# Kettles\n\n> All about them.\n\n" + links})
		}
		list("- [Start](start): first steps\n")
		w.site.Set("/", linksTo("/docs/llms.txt"))
		w.articles("/docs/start", "/docs/care")
		w.crawl("/")
		w.wantDocuments("/", "/docs/start")
		w.want(`SELECT url FROM sitemap_orphans`)

		list("- [Start](start)\n- [Care](care)\n")
		w.refresh()
		w.wantDocuments("/", "/docs/care", "/docs/start")
	})
}

// The fixture is a format 1 crawl, with default settings, of a page that links to these four.
func TestFilesThatFormat1SkippedAreTakenUp(t *testing.T) {
	inWorld(t, func(w *world) {
		w.unpackFixture("testdata/skipped-files.db.gz")
		time.Sleep(time.Until(time.Date(2026, time.December, 26, 0, 0, 0, 0, time.UTC))) // the day after that crawl
		w.site.Set("/", linksTo("/a.pdf", "/notes.md", "/logo", "/llms.txt"))
		w.site.Set("/a.pdf", pdfOf("Terms", testweb.Prose("terms", 60)))
		w.site.Set("/notes.md", testweb.Reply{Type: "text/markdown", Body: "# Notes\n"})
		w.site.Set("/llms.txt", testweb.Reply{Type: "text/plain", Body: "# Kettles\n"})
		w.crawl()
		w.wantDocuments("/", "/a.pdf", "/notes.md")
		w.wantHits("/logo", 0, 0)
	})
}

func TestWorkersReadFiles(t *testing.T) {
	f := newFleet(t)
	f.site.Set("/a.pdf", pdfOf("Terms", testweb.Prose("terms", 60)))
	f.articles("/from-pdf")
	f.hire("a")
	f.finish(f.start("/a.pdf"))
	f.wantDocuments("/a.pdf", "/from-pdf")
	f.wantField("/a.pdf", "title", "Terms")
}
