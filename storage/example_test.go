package storage_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/storage"
)

// crawlFalcons leaves a crawl of two pages in a folder, and returns its path.
func crawlFalcons(ctx context.Context, dir string) (string, error) {
	pages := http.NewServeMux()
	pages.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<html><title>Falcons</title><p>Birds of prey with long wings.</p><a href="/tiercel">More</a>`)
	})
	pages.HandleFunc("/tiercel", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<html><title>The tiercel</title><p>The male is a third smaller than the female.</p>`)
	})
	site := httptest.NewServer(pages)
	defer site.Close()
	setup := crawler.Setup{Database: filepath.Join(dir, "falcons.db"), Set: []string{"fetch.delay=0s"}}
	_, err := crawler.Crawl(ctx, crawler.Options{Setup: setup, Seeds: []string{site.URL}})
	return setup.Database, err
}

func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "crawl")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(dir)
	path, err := crawlFalcons(ctx, dir)
	if err != nil {
		log.Panic(err)
	}

	db, err := storage.Open(ctx, path)
	if err != nil {
		log.Panic(err)
	}
	defer db.Close()
	for row, err := range db.Query(ctx, `SELECT title FROM documents ORDER BY url`) {
		var title string
		if err == nil {
			err = row.Scan(&title)
		}
		if err != nil {
			log.Panic(err)
		}
		fmt.Println("document:", title)
	}
	matches, err := db.Search(ctx, "smaller male", 10, 0)
	if err != nil {
		log.Panic(err)
	}
	fmt.Println("found:", matches[0].Title)
	// Output:
	// document: Falcons
	// document: The tiercel
	// found: The tiercel
}
