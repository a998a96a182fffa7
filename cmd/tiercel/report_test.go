package main

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"os"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/query/report/reporttest"
	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

// reportOn runs a command on a crawl, and returns its output and log without the site's origin.
func reportOn(t *testing.T, c *reporttest.Crawl, command string) (string, error) {
	t.Helper()
	var out strings.Builder
	root := rootCommand(&app{console: newConsole(os.Stderr), log: slog.New(slog.NewTextHandler(&out, nil))})
	root.SetOut(&out)
	root.SetArgs(append(strings.Fields(command), "--db", c.Setup.Database))
	err := root.ExecuteContext(t.Context())
	return c.Local(out.String()), err
}

func TestReportsInWords(t *testing.T) {
	c := reporttest.Sample(t)
	for command, want := range map[string][]string{
		"status":                       {"21 URLs: 14 ok, 3 redirect, 1 error", "10 documents, with 2 copies of 2 pages (1 exact, 1 near)"},
		"dupes --limit 1":              {"/best", "/first", "1 more class is left out"},
		"dupes --by host":              {"No two hosts share content."},
		"dupes /reprint":               {"(adds 1 line)", "/reprint adds:"},
		"dupes /news":                  {"/news has no copies."},
		"explain /reprint":             {"near copy", "tiercel diff /story /reprint"},
		"diff /news":                   {"~ A falcon costs [-ten-]{+twelve+} crowns today."},
		"diff /story /reprint":         {"--- /story\n+++ /reprint\n", "+ Reprinted with permission."},
		"audit --limit 1":              {"Broken links: 3, from 2 causes.", "and 1 more cause: tiercel audit broken_links", "Hosts:"},
		"audit repeated_titles --json": {`{"check":"repeated_titles"`, `"count":2`},
	} {
		out, err := reportOn(t, c, command)
		for _, part := range want {
			if err != nil || !strings.Contains(out, part) {
				t.Errorf("%s gave %v, and no %q in:\n%s", command, err, part, out)
			}
		}
	}
}

func TestAuditIsAGate(t *testing.T) {
	c := reporttest.New(t)
	c.Set("/", testweb.Article("home", "/gone"))
	c.Run(crawler.Options{})
	for command, want := range map[string]string{
		"audit": "passed",
		"audit --fail-on redirect_chains,sitemap_orphans": "passed",
		"audit --fail-on broken-links":                    "failed",
		"audit repeated_titles --fail-on any":             "failed",
		"audit --fail-on broken":                          "refused",
		"audit --fail-on error":                           "failed",
		"audit --fail-on warning":                         "failed",
		"audit --fail-on warning --ignore broken_links":   "passed",
		"audit --fail-on error --format junit":            "failed",
		"audit --fail-on notice":                          "refused",
		"audit --ignore broken":                           "refused",
		"audit --format pdf":                              "refused",
		"audit --map a=b":                                 "refused",
		"audit --fail-on=":                                "refused",
	} {
		_, err := reportOn(t, c, command)
		got := "passed"
		if _, isUsage := errors.AsType[usageError](err); isUsage {
			got = "refused"
		} else if err != nil && strings.Contains(err.Error(), "broken_links has 1 finding") {
			got = "failed"
		} else if err != nil {
			t.Fatal(err)
		}
		if got != want {
			t.Errorf("%s: %s, want %s", command, got, want)
		}
	}
}

func TestAuditOfAnUnfitCrawlDoesNotPass(t *testing.T) {
	c := reporttest.New(t)
	wantGap := func(gap string) {
		t.Helper()
		if out, err := reportOn(t, c, "audit repeated_titles"); err != nil || !strings.Contains(out, gap) {
			t.Errorf("audit gave %v, and no %q in:\n%s", err, gap, out)
		}
		if _, err := reportOn(t, c, "audit --fail-on repeated_titles"); err == nil || !strings.Contains(err.Error(), gap) {
			t.Errorf("the gate gave %v, want %q", err, gap)
		}
	}
	c.Set("/", testweb.Article("home", "/gone"))
	c.Run(crawler.Options{MaxPages: 1})
	wantGap("the crawl is unfinished")

	c.Set("/", testweb.Reply{Status: http.StatusForbidden})
	c.Run(crawler.Options{Refresh: true})
	wantGap("the crawl has no page that works")
}

func TestAGateOnACheckThatWasNotMadeDoesNotPass(t *testing.T) {
	c := reporttest.New(t)
	c.Set("/", testweb.Article("home"))
	c.Run(crawler.Options{})
	for check, key := range map[string]string{"broken_external_links": "audit.external", "broken_resources": "audit.resources"} {
		out, err := reportOn(t, c, "audit --format junit --fail-on "+check)
		expect.Error(t, err, check+" was not checked (crawl with --set "+key+"=true)")
		if !strings.Contains(out, `<failure message="not checked`) {
			t.Errorf("%s is no failure in:\n%s", check, out)
		}
	}
	if out, err := reportOn(t, c, "audit --fail-on warning"); err != nil || !strings.Contains(out, "broken_resources was not checked") {
		t.Errorf("a gate by severity gave %v, and no warning in:\n%s", err, out)
	}

	c.Setup.Set = append(c.Setup.Set, "audit.external=true", "audit.resources=true")
	c.Run(crawler.Options{})
	_, err := reportOn(t, c, "audit --fail-on broken_external_links,broken_resources")
	expect.NoError(t, err)
}

func TestStatusNamesWhatAWebhookKeepsRefusing(t *testing.T) {
	receiver := testweb.NewSite(t)
	receiver.Set("/", testweb.Reply{Status: http.StatusBadRequest})
	c := reporttest.New(t, "notify.webhooks={url: '"+receiver.URL("/")+"', format: slack}")
	c.Set("/", testweb.Article("home"))
	c.Run(crawler.Options{})

	out, err := reportOn(t, c, "status --fail-on-trouble")
	if err == nil || err.Error() != "1 webhook is stuck" {
		t.Errorf("while it takes nothing: %v", err)
	}
	for _, part := range []string{"Passed over", "entry 1", "it answered 400 Bad Request"} {
		if !strings.Contains(out, part) {
			t.Errorf("no %q in:\n%s", part, out)
		}
	}
	receiver.Set("/", testweb.Reply{Status: http.StatusNoContent})
	c.Set("/", testweb.Article("another home"))
	c.Run(crawler.Options{Refresh: true})
	_, err = reportOn(t, c, "status --fail-on-trouble")
	expect.NoError(t, err)
}

func TestStatusFailsWhileAPinnedPageIsGone(t *testing.T) {
	c := reporttest.New(t, "layers.pins={match: /pinned, layer: daily}")
	c.Set("/", testweb.Article("home", "/pinned", "/other", "/third"))
	for _, path := range []string{"/pinned", "/other", "/third"} {
		c.Set(path, testweb.Article(path))
	}
	c.Run(crawler.Options{})
	for _, step := range []struct {
		path    string
		answer  http.Handler
		trouble string
	}{
		{"/other", testweb.Reply{Status: http.StatusGone}, "<nil>"},
		{"/pinned", testweb.Reply{Status: http.StatusGone}, "1 seed or pinned page is failing"},
		{"/pinned", testweb.Article("/pinned"), "<nil>"},
	} {
		c.Set(step.path, step.answer)
		c.Run(crawler.Options{Refresh: true})
		if _, err := reportOn(t, c, "status --fail-on-trouble"); fmt.Sprint(err) != step.trouble {
			t.Errorf("after a change of %s: got %v, want %s", step.path, err, step.trouble)
		}
	}
}

func TestOnlyAMadeTokenIsPrinted(t *testing.T) {
	everywhere := netip.MustParseAddrPort("[::]:8437")
	if got := siteURL(everywhere, "made", ""); got != "http://localhost:8437/?token=made" {
		t.Errorf("with a made token, the link is %s", got)
	}
	if got := siteURL(everywhere, "given", "given"); got != "http://localhost:8437/" {
		t.Errorf("with a given token, the link is %s", got)
	}
}
