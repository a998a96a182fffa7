package cluster

import (
	"context"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage"
)

func TestOnlyAWorkerWithABrowserGetsPagesToRender(t *testing.T) {
	r := newRig(t)
	settings := config.Default()
	settings.Render.Mode, settings.Render.Browser = config.RenderAuto, "/a/program"
	c, err := NewCoordinator(t.Context(), r.broker(r.URL), Settings{Config: settings}, r.timing, r.logger())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	r.background(c.Run)
	start := func(name string, service Service) {
		service.Close = func() {}
		service.Visit = func(context.Context, visit.Task) *visit.Visit {
			return &visit.Visit{Outcome: visit.Unchanged, Reason: name}
		}
		w := r.worker(name, nil)
		w.Prepare = func(_ context.Context, given Settings) (Service, error) {
			if given.Config.Render.Browser != "" {
				t.Error("the crawl tells its workers which program to run")
			}
			return service, nil
		}
		r.background(w.Run)
	}

	start("plain", Service{NoBrowser: "none was found"})
	if got := r.awaitWorker(c, "plain", storage.WorkerActive).Reason; !strings.Contains(got, "no browser") {
		t.Errorf("the worker is listed with the reason %q", got)
	}
	rendered := make(chan *visit.Visit, 1)
	go func() {
		var v *visit.Visit
		for v == nil && t.Context().Err() == nil {
			v = c.Visit(t.Context(), visit.Task{URL: "https://example.com/app", Render: visit.RenderTask{NeedsBrowser: true}})
		}
		rendered <- v
	}()
	r.wantVisit(c, "https://example.com/static")
	r.awaitLog("waiting for a worker that has a browser")
	start("browser", Service{Browsers: 1})
	if v := <-rendered; v.Reason != "browser" {
		t.Errorf("the page went to the worker %q", v.Reason)
	}
}
