package crawler_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/tiercel-crawler/tiercel/crawler"
)

// A program that crawls now and then takes up the changes where it left off.
// Beside a crawl that keeps running, it would range over Follow instead.
func ExampleChanges() {
	var price atomic.Int64
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<html><title>Hood</title><p>A falcon's hood costs <b>%d</b> euros.`, price.Load())
	}))
	defer site.Close()
	dir, err := os.MkdirTemp("", "crawl")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(dir)

	ctx := context.Background()
	setup := crawler.Setup{Database: filepath.Join(dir, "shop.db"), Set: []string{"fetch.delay=0s"}}
	var cursor int64
	for _, euros := range []int64{40, 35} {
		price.Store(euros)
		if _, err := crawler.Crawl(ctx, crawler.Options{Setup: setup, Seeds: []string{site.URL}, Refresh: true}); err != nil {
			log.Panic(err)
		}
		for change, err := range crawler.Changes(ctx, setup.Database, cursor) {
			if err != nil {
				log.Panic(err)
			}
			fmt.Printf("%s %s: %s\n%s", change.Title, change.Kind, change.Markdown, change.Diff)
			cursor = change.Cursor
		}
	}
	// Output:
	// Hood added: A falcon's hood costs **40** euros.
	// Hood changed: A falcon's hood costs **35** euros.
	// ~ A falcon's hood costs [-40-]{+35+} euros.
}
