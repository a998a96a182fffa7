package inspector

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
)

// The record of a release comes from a healthy crawl, which has none of these.
func TestMetricsOfACrawlInTrouble(t *testing.T) {
	status := &report.Status{
		Webhooks: []report.Webhook{
			{URL: "http://hook.test", Backlog: 7, LastError: "HTTP 500", FailedAt: report.Time{Time: time.Unix(60, 0)}},
		},
	}
	status.Held = []report.Hold{{Origin: "http://a.test", Pages: 300}}
	answer := httptest.NewRecorder()
	registry := prometheus.NewRegistry()
	registry.MustRegister(prometheus.CollectorFunc(func(out chan<- prometheus.Metric) { samples(out).collect(status) }))
	promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	for _, want := range []string{
		`tiercel_outage_held_pages{site="http://a.test"} 300`,
		`tiercel_webhook_backlog{webhook="http://hook.test"} 7`,
		`tiercel_webhook_last_error_timestamp_seconds{error="HTTP 500",webhook="http://hook.test"} 60`,
	} {
		if !strings.Contains(answer.Body.String(), want+"\n") {
			t.Errorf("no %s in:\n%s", want, answer.Body)
		}
	}
}
