package report

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/query/report/reporttest"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

func TestStatusCountsWhatWaitsForAWebhook(t *testing.T) {
	t.Setenv("HOOK_SECRET", "c2VjcmV0")
	receiver := testweb.NewSite(t)
	receiver.Set("/", testweb.Reply{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"60"}}})
	c := reporttest.New(t, fmt.Sprintf("notify.webhooks={url: '%s', secret_env: HOOK_SECRET, match: /shop}", receiver.URL("/")))
	c.Set("/", testweb.Article("home", "/shop/1", "/shop/2"))
	c.Set("/shop/1", testweb.Article(1))
	c.Set("/shop/2", testweb.Article(2))
	c.Run(crawler.Options{})
	status, err := ReadStatus(t.Context(), c.DB)
	if err != nil {
		t.Fatal(err)
	}
	if hook := status.Webhooks[0]; hook.Backlog != 2 || hook.Oldest.IsZero() || hook.LastError != "it answered 429 Too Many Requests" {
		t.Errorf("got %+v", hook)
	}
}
