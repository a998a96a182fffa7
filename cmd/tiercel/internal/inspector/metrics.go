package inspector

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
)

// maxScrapeWait is under the ten seconds that Prometheus waits by default.
const maxScrapeWait = 8 * time.Second

func (in *inspector) metrics(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), maxScrapeWait)
	defer cancel()
	c, err := in.source.acquire()
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	defer in.source.release(c)
	latest := c.status.get(ctx)
	switch {
	case latest.err != nil:
		http.Error(w, latest.err.Error(), http.StatusInternalServerError)
	case latest.At.IsZero():
		http.Error(w, "The crawl is still being counted.", http.StatusServiceUnavailable)
	default:
		registry := prometheus.NewRegistry()
		registry.MustRegister(
			prometheus.CollectorFunc(func(out chan<- prometheus.Metric) { samples(out).collect(latest.Value) }),
			collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		)
		promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP(w, r)
	}
}

type samples chan<- prometheus.Metric

// send takes the name and value of each label. By Prometheus's convention,
// a name that ends in _total is a counter's.
func (out samples) send(name, help string, value float64, label ...string) {
	kind, labels := prometheus.GaugeValue, prometheus.Labels{}
	if strings.HasSuffix(name, "_total") {
		kind = prometheus.CounterValue
	}
	for pair := range slices.Chunk(label, 2) {
		labels[pair[0]] = strings.ToValidUTF8(pair[1], "?")
	}
	out <- prometheus.MustNewConstMetric(prometheus.NewDesc("tiercel_"+name, help, nil, labels), kind, value)
}

func (out samples) collect(s *report.Status) {
	running := 0.0
	if s.Running {
		running = 1
	}
	out.send("running", "Whether a crawl holds the database.", running)
	out.send("requests_total", "Requests for pages, sitemaps and feeds.", float64(s.Requests))
	for state, pages := range s.Pages {
		out.send("pages", "Known URLs.", float64(pages), "state", state.String())
	}
	out.send("failing_pages", "Pages and redirects that are kept although their last visit failed.", float64(s.Failing))
	out.send("documents", "Canonical pages that are not noindex.", float64(s.Documents))
	out.send("classes", "Classes of pages with the same content.", float64(s.Classes))
	out.send("rendered_pages", "Pages that are stored as their scripts left them.", float64(s.Rendered))
	out.send("render_failures", "Pages whose last rendering failed.", float64(s.RenderFailures))
	for kind, copies := range map[string]int{"exact": s.ExactCopies, "near": s.NearCopies} {
		out.send("copies", "Pages that have another as their canonical.", float64(copies), "kind", kind)
	}
	for _, l := range s.Layers {
		layer := []string{"layer", l.Layer.String()}
		out.send("layer_pages", "Pages that have a due time.", float64(l.Pages), layer...)
		out.send("layer_due_pages", "Pages whose time has come.", float64(l.Due), layer...)
		out.send("layer_late_pages", "Pages that have waited longer than the layer's interval.", float64(l.Late), layer...)
		out.send("layer_lateness_seconds", "How late the latest page is.", l.Worst.Seconds(), layer...)
		out.send("layer_interval_seconds", "The longest that a page should wait.", l.Interval.Seconds(), layer...)
	}
	for problem, hosts := range map[string]int{
		"late": len(s.LateHosts), "overloaded": len(s.Overloaded), "paused": len(s.Paused), "unreachable": len(s.Unreachable),
		"held": len(s.Held),
	} {
		out.send("troubled_hosts", "Hosts with a problem.", float64(hosts), "problem", problem)
	}
	for _, hold := range s.Held {
		out.send("outage_held_pages", "Pages that are kept as they were through an outage of their site.", float64(hold.Pages), "site", hold.Origin)
	}

	workers := map[string]int{"active": 0, "refused": 0, "gone": 0}
	for _, worker := range s.Workers {
		workers[worker.State]++
		out.send("worker_visits_total", "Visits that a remote worker has returned.", float64(worker.Visits), "worker", worker.Name)
	}
	for state, n := range workers {
		out.send("workers", "Remote workers that the crawl has heard from.", float64(n), "state", state)
	}

	out.collectWebhooks(s.Webhooks)
	out.send("lost_selectors", "Include selectors that have stopped matching a page.", float64(len(s.LostSelectors)))

	when := func(name, help string, at time.Time) {
		if !at.IsZero() {
			out.send(name+"_timestamp_seconds", help, float64(at.UnixMilli())/1000)
		}
	}
	when("last_fetch", "When the last request began.", s.LastFetch.Time)
	when("last_rank", "When the rank job last ended.", s.RankedAt.Time)
	when("counted", "When these figures were counted.", s.At)
}

func (out samples) collectWebhooks(hooks []report.Webhook) {
	for _, hook := range hooks {
		out.send("webhook_backlog", "Changes that wait for a webhook.", float64(hook.Backlog), "webhook", hook.URL)
		if hook.LastError != "" {
			out.send("webhook_last_error_timestamp_seconds", "When a webhook that takes no deliveries last failed.",
				float64(hook.FailedAt.UnixMilli())/1000, "webhook", hook.URL, "error", hook.LastError)
		}
	}
}
