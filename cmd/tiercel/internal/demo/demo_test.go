package demo

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/storage"
)

func TestStoryShowsEveryCase(t *testing.T) {
	t.Setenv("HTTP_PROXY", "not a proxy")
	story, err := Run(t.Context(), filepath.Join(t.TempDir(), "demo.db"), slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}

	// The gaps must show in two decimals.
	const gap = 0.02
	lower, slightlyHigher, winner := story.Elections[0], story.Elections[1], story.Elections[2]
	if p := lower; p.Copy.Rank > p.First.Rank-gap || p.Canonical != p.First.URL || p.OldClass != "" {
		t.Errorf("want a lower copy that changes nothing, got %+v", p)
	}
	if p := slightlyHigher; p.Copy.Rank < p.First.Rank+gap || p.Copy.Rank > p.Threshold-gap || p.Canonical != p.First.URL || p.OldClass != "" {
		t.Errorf("want a copy between the canonical and the bar, got %+v", p)
	}
	if p := winner; p.Copy.Rank < p.Threshold+gap || p.Canonical != p.Copy.URL || p.OldClass == "" || p.OldClass == p.Class {
		t.Errorf("want a copy that takes over, got %+v", p)
	}
	if p := story.Sites; p.Copy.Rank < story.margins.Bar(p.First.Rank) || p.Copy.Rank*p.Copy.DomainRank > p.First.Rank*p.First.DomainRank-gap || p.Canonical != p.First.URL {
		t.Errorf("want a copy that loses only by its domain's rank, got %+v", p)
	}
	if p := story.Near; p.Variant == "" || p.Similarity >= 1 || p.Canonical != p.First.URL {
		t.Errorf("want a near copy, got %+v", p)
	}
	if p := story.File; p.Canonical != p.First.URL {
		t.Errorf("want a PDF in its page's class, got %+v", p)
	}
	if busy := story.Layers[0]; busy.Layer != "realtime" || busy.Changes != len(busy.Fetches)-1 {
		t.Errorf("want a page that always changes, in realtime, got %+v", busy)
	}
	if quiet := story.Layers[1]; quiet.Layer != "base" || quiet.Changes != 0 {
		t.Errorf("want a page that never changes, in base, got %+v", quiet)
	}
	for _, want := range []string{
		"3. A copy above the bar becomes the canonical.", "best-walks.test has taken /walks/moor",
		`as a variant: "Reprinted from our field guide."`, "/history.pdf is 99% alike", "-> base\n",
		"1. A copy that ranks lower", "2. A copy that ranks only slightly higher", winner.OldClass + " becomes " + winner.Class, "-> realtime\n",
	} {
		if !strings.Contains(story.String(), want) {
			t.Errorf("the story lacks %q:\n%s", want, story)
		}
	}
}

func TestOnlyAnEarlierDemoIsRemoved(t *testing.T) {
	dir := t.TempDir()
	demoSite := httptest.NewServer(newSite())
	t.Cleanup(demoSite.Close)
	ownSite := testweb.NewSite(t)
	ownSite.Set("/", testweb.Article("mine"))
	crawl := func(path, seed string, set ...string) error {
		setup := crawler.Setup{Database: path, Set: append(set, "fetch.delay=0s")}
		_, err := crawler.Crawl(t.Context(), crawler.Options{Setup: setup, Seeds: []string{seed}, MaxPages: 1})
		return err
	}
	beginDemo := func(path string) error { return crawl(path, origin, settings(demoSite.Listener.Addr())...) }
	hold := func(path string) error {
		defaults, err := config.Parse(nil)
		if err != nil {
			return err
		}
		writer, err := storage.NewWriter(t.Context(), path, defaults)
		if err == nil {
			t.Cleanup(func() { _ = writer.Close() })
		}
		return err
	}

	for _, test := range []struct {
		name    string
		prepare func(path string) error
		refusal string
	}{
		{"an unfinished demo", beginDemo, ""},
		{"a running demo", func(path string) error { return errors.Join(beginDemo(path), hold(path)) }, "another demo or crawl holds"},
		{"a crawl", func(path string) error { return crawl(path, ownSite.URL("/")) }, "not the demo's"},
		{"a crawl without pages", hold, "not the demo's"},
		{"a crawl added to a demo", func(path string) error {
			return errors.Join(beginDemo(path), crawl(path, ownSite.URL("/"), `scope.include=127\.0\.0\.1`, "fetch.proxy="))
		}, "not the demo's"},
		{"a text file", func(path string) error { return os.WriteFile(path, []byte("notes"), 0o600) }, "not a database"},
	} {
		t.Run(test.name, func(t *testing.T) {
			path := filepath.Join(dir, test.name+".db")
			if err := test.prepare(path); err != nil {
				t.Fatal(err)
			}
			before, _ := os.ReadFile(path)
			err := removeEarlierDemo(t.Context(), path)
			after, _ := os.ReadFile(path)
			switch {
			case test.refusal == "" && (err != nil || after != nil):
				t.Errorf("got %v and %d bytes, want the file removed", err, len(after))
			case test.refusal != "" && (err == nil || !strings.Contains(err.Error(), test.refusal)):
				t.Errorf("got %v, want %q", err, test.refusal)
			case test.refusal != "" && !bytes.Equal(before, after):
				t.Error("the file was changed")
			}
		})
	}
}

func TestRunStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, filepath.Join(t.TempDir(), "demo.db"), slog.New(slog.DiscardHandler)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want it cancelled", err)
	}
}
