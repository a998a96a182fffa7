//go:build unix

package e2e

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler/render/chromium/chromiumtest"
	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

func TestACopyOfADatabaseRunsNoProgram(t *testing.T) {
	f, site := newFolder(t), newTree(t, 1)
	f.write("program", "#!/bin/sh\n: > "+f.path("ran"))
	expect.NoError(t, os.Chmod(f.path("program"), 0o700))
	f.write("theirs.yaml", "render.browser: "+f.path("program"))
	for _, given := range []string{"--config=theirs.yaml", "--set=render.browser=" + f.path("program")} {
		f.tiercel("crawl", site.URL("/0"), noDelay, "--resume=false", given).exits(0)
		f.tiercel("rank", "--set=render.mode=always").exits(0)
		f.tiercel("config").exits(0).prints(f.path("program"))

		f.write("copy.db", f.read(database))
		f.tiercel("fetch", "--db=copy.db", site.URL("/0")).exits(2, "render.browser")
		f.tiercel("rank", "--db=copy.db").exits(0) // stores the choices again, which must not vouch for them
		f.tiercel("crawl", "--db=copy.db").exits(2, "render.browser")
		if f.has("ran") {
			t.Fatalf("the program of %s was run", given)
		}
	}
}

func TestAReportGoesByWhatItIsGiven(t *testing.T) {
	f, site := newFolder(t), newTree(t, 3)
	f.tiercel("crawl", site.URL("/0"), noDelay).exits(0)
	f.tiercel("status", "--set=layers.base.interval=41d").exits(0).prints("41d")
	if status := f.tiercel("status").exits(0); strings.Contains(status.stdout.String(), "41d") {
		t.Errorf("the interval has stayed: %s", status)
	}
	if page := f.tiercel("explain", "/1", "--set=layers.pins={match: ., layer: realtime}").exits(0); strings.Contains(page.stdout.String(), "pinned") {
		t.Errorf("a pin that was never applied is given as a reason: %s", page)
	}
	f.tiercel("export", "--set=content.include=main").exits(0, "were read with other values of content.include")
}

func TestFetchRendersAPageIfAskedTo(t *testing.T) {
	browser := chromiumtest.Require(t)
	f, site := newFolder(t), testweb.NewSite(t)
	site.Set("/", testweb.Reply{Body: `<div id="app"></div><script src="/app.js"></script>`})
	site.Set("/app.js", testweb.Reply{Type: "text/javascript", Body: `app.innerHTML = '<h1>Kettles</h1><p>The red one costs ten euros.'`})
	f.tiercel("fetch", site.URL("/")).exits(1, "--render")
	f.tiercel("fetch", site.URL("/"), "--render", "--set=render.browser="+browser).exits(0).prints("# Kettles\n\nThe red one costs ten euros.")
}

func TestFetchLeavesNothingBehind(t *testing.T) {
	f, site := newFolder(t), newTree(t, 2)
	f.env = append(f.env, "TMPDIR="+f.dir)
	f.staysAsItIs()
	f.tiercel("fetch", site.URL("/0")).exits(0)
	f.tiercel("fetch", site.URL("/gone")).exits(1, "404")

	reader, closedPipe, err := os.Pipe()
	expect.NoError(t, err)
	expect.NoError(t, reader.Close())
	defer closedPipe.Close()
	cmd := f.command("fetch", "--verbose", site.URL("/0"))
	cmd.Stderr = closedPipe
	expect.NoError(t, cmd.Run())

	stalled := stall(site, "/1")
	fetch := f.tiercel("fetch", site.URL("/1"))
	fetch.await("the request", stalled)
	fetch.signal(syscall.SIGTERM)
	fetch.exits(1, "stopped before it was done")
}
