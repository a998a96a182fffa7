package crawler_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/storage"
)

func ExampleCrawl() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			fmt.Fprint(w, `<html><h1>Falcons</h1><a href="/tiercel">The tiercel</a>`)
		case "/tiercel", "/tiercel/print":
			fmt.Fprint(w, `<html><p>A tiercel is a male falcon.</p><a href="/tiercel/print">Print</a><a href="/">Home</a>`)
		default:
			http.NotFound(w, r)
		}
	}))
	defer site.Close()
	dir, err := os.MkdirTemp("", "crawl")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(dir)

	ctx := context.Background()
	setup := crawler.Setup{Database: filepath.Join(dir, "falcons.db"), Set: []string{"fetch.delay=0s"}}
	progress, err := crawler.Crawl(ctx, crawler.Options{Setup: setup, Seeds: []string{site.URL}})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(progress.Fetched, "pages")

	db, err := storage.Open(ctx, setup.Database)
	if err != nil {
		log.Panic(err)
	}
	defer db.Close()
	for row, err := range db.Query(ctx, `SELECT url, canonical_url FROM pages WHERE duplicate IS NOT NULL`) {
		var url, canonical string
		if err == nil {
			err = row.Scan(&url, &canonical)
		}
		if err != nil {
			log.Panic(err)
		}
		fmt.Println(strings.TrimPrefix(url, site.URL), "is a copy of", strings.TrimPrefix(canonical, site.URL))
	}
	// Output:
	// 3 pages
	// /tiercel/print is a copy of /tiercel
}

func ExampleConfigError() {
	_, err := crawler.Crawl(context.Background(), crawler.Options{Setup: crawler.Setup{Set: []string{"fetch.delay=soon"}}})
	if mistake, ok := errors.AsType[*crawler.ConfigError](err); ok {
		fmt.Println("check the setting", mistake.Key)
	}
	// Output: check the setting fetch.delay
}
