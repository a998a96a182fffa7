// Package demo runs the crawler on a small bundled site, and tells from the
// database what it did there.
package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/storage"
)

const (
	pollInterval = 100 * time.Millisecond
	// timeLimit ends a demo whose pages never reach their layers.
	timeLimit = time.Minute
)

// Run crawls the site into a database, which must be new or an earlier demo's.
func Run(ctx context.Context, database string, log *slog.Logger) (Story, error) {
	if err := removeEarlierDemo(ctx, database); err != nil {
		return Story{}, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return Story{}, fmt.Errorf("serve the demo's site: %w", err)
	}
	server := &http.Server{Handler: newSite()}
	go server.Serve(listener) //nolint:errcheck // it only ends by Close
	defer server.Close()

	setup := crawler.Setup{Database: database, Set: settings(listener.Addr())}
	if log.Enabled(ctx, slog.LevelDebug) {
		setup.Logger = log
	}
	inForce, err := config.Load(config.Source{Set: setup.Set})
	if err != nil {
		return Story{}, err
	}
	log.Info("crawling " + origin + "/, a bird club's site, and three around it; this process serves them on loopback")
	if err := crawlOriginalsFirst(ctx, setup); err != nil {
		return Story{}, err
	}
	db, err := storage.Open(ctx, database)
	if err != nil {
		return Story{}, err
	}
	defer db.Close()

	log.Info("watching it for a few seconds, to learn which pages change")
	if err := watch(ctx, setup, db); err != nil {
		return Story{}, err
	}
	return readStory(ctx, db, inForce)
}

// settings shrinks the layers' hours and days to seconds. The site's server is
// also the proxy, so no name is looked up, no request can go elsewhere, and
// HTTP_PROXY and HTTPS_PROXY have no effect.
func settings(server net.Addr) []string {
	return []string{
		"fetch.proxy=http://" + server.String(),
		"fetch.delay=0s",
		"layers.realtime.min_interval=200ms", "layers.realtime.interval=400ms",
		"layers.daily.min_interval=400ms", "layers.daily.interval=1s",
		"layers.base.min_interval=1s", "layers.base.interval=2s",
	}
}

// crawlOriginalsFirst crawls in two runs and leaves the copies to the second,
// since the first page fetched is the canonical and requests may overtake each other.
func crawlOriginalsFirst(ctx context.Context, setup crawler.Setup) error {
	for _, run := range []struct {
		depth string
		seeds []string
	}{
		{"1", []string{origin}},
		{"-1", []string{"http://" + villageHost, "http://" + schoolHost, "http://" + copierHost}},
	} {
		opts := crawler.Options{Setup: setup, Seeds: run.seeds}
		opts.Set = append([]string{"scope.max_depth=" + run.depth}, setup.Set...)
		if _, err := crawler.Crawl(ctx, opts); err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
	}
	return nil
}

// watch recrawls until the busy page and the quiet one have found their layers.
func watch(ctx context.Context, setup crawler.Setup, db *storage.DB) error {
	ctx, stop := context.WithTimeoutCause(ctx, timeLimit, errors.New("the demo's pages did not settle in their layers"))
	defer stop()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		_, err := crawler.Crawl(ctx, crawler.Options{Setup: setup, Watch: true})
		return err
	})
	group.Go(func() error {
		defer stop()
		for {
			if done, err := layersAreStable(ctx, db); ctx.Err() != nil {
				return context.Cause(ctx)
			} else if done || err != nil {
				return err
			}
			time.Sleep(pollInterval)
		}
	})
	return group.Wait()
}

// layersAreStable reports whether both pages were fetched often enough in their layers to show their pace.
func layersAreStable(ctx context.Context, db *storage.DB) (bool, error) {
	busy, busyErr := readLayerHistory(ctx, db, busyPage)
	quiet, quietErr := readLayerHistory(ctx, db, quietPage)
	return busy.hasStayed("realtime", 8) && quiet.hasStayed("base", 2), cmp.Or(busyErr, quietErr)
}
