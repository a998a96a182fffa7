package crawler

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

const hookConfig = "notify.webhooks: [{url: 'http://hook.test/', secret_env: SECRET, match: /shop}]"

// hookReceiver notes the events that it gets.
type hookReceiver struct {
	w      *world
	mu     sync.Mutex
	events []string
}

func newHookReceiver(w *world) *hookReceiver {
	r := &hookReceiver{w: w}
	w.opts.network.LookupEnv = variables(map[string]string{"SECRET": "whsec_c2VjcmV0"})
	w.network.Serve("hook.test", r)
	w.site.Set("/", testweb.Article("home", "/shop"))
	return r
}

func (r *hookReceiver) ServeHTTP(_ http.ResponseWriter, request *http.Request) {
	var event struct {
		Type string
		Data struct{ URL, Title, Diff string }
	}
	if err := json.NewDecoder(request.Body).Decode(&event); err != nil {
		r.w.t.Error(err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.events = append(r.events, strings.TrimSpace(fmt.Sprintln(event.Type, event.Data.URL, event.Data.Title, event.Data.Diff)))
}

// want checks the events since the last call.
func (r *hookReceiver) want(events ...string) {
	r.w.t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	if diff := cmp.Diff(events, r.events); diff != "" {
		r.w.t.Errorf("events (-want +got):\n%s", diff)
	}
	r.events = nil
}

func (w *world) setPrice(euros int) {
	w.site.Set("/shop", testweb.Page{Title: "Shop", Text: fmt.Sprintf("It costs %d euros.", euros)})
}

func TestEachWaitingChangeArrivesWithItsOwnDiff(t *testing.T) {
	inWorld(t, func(w *world) {
		receiver := newHookReceiver(w)
		w.configure(hookConfig, "history: {versions: 1, keep: 1s}")
		w.setPrice(10)
		w.crawl("/")
		receiver.want("document.added http://a.test/shop Shop")

		w.network.Serve("hook.test", nil)
		for _, euros := range []int{20, 30} {
			w.setPrice(euros)
			w.refresh()
		}
		w.site.Set("/shop", testweb.Reply{Status: http.StatusGone})
		w.refresh()
		w.want(`SELECT failure LIKE '%refused' FROM _webhooks`, "1")

		w.network.Serve("hook.test", receiver)
		w.crawl()
		receiver.want(
			"document.changed http://a.test/shop Shop ~ It costs [-10-]{+20+} euros.",
			"document.changed http://a.test/shop Shop ~ It costs [-20-]{+30+} euros.",
			"document.removed http://a.test/shop Shop")
		w.want(`SELECT count(failure) FROM _webhooks`, "0")
		w.crawl()
		receiver.want()
	})
}

func TestAWebhookStartsWithALiveEdit(t *testing.T) {
	inWorld(t, func(w *world) {
		const pace = "layers.pins: [{match: /shop, layer: realtime}]\nlayers.realtime.interval: 10s"
		receiver := newHookReceiver(w)
		w.opts.pollInterval = time.Second
		w.configure(pace)
		w.setPrice(10)
		stop := w.watch("/")
		for _, config := range []string{strings.Replace(hookConfig, "SECRET", "UNSET", 1), hookConfig} {
			time.Sleep(5 * time.Second)
			w.configure(pace, config)
		}
		time.Sleep(5 * time.Second)
		w.setPrice(20)
		time.Sleep(12 * time.Second)
		receiver.want("document.changed http://a.test/shop Shop ~ It costs [-10-]{+20+} euros.")
		stop()
		if log := w.log.String(); !strings.Contains(log, "keeping the last good config: notify.webhooks: the environment variable UNSET") {
			t.Errorf("the log does not name the missing secret:\n%s", log)
		}
	})
}

func TestAMissingSecretStopsACrawlBeforeItBegins(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.opts.network.LookupEnv = variables(nil)
	w.configure(hookConfig)
	_, err := w.try(func(*Options) {}, "/")
	if _, isConfig := errors.AsType[*ConfigError](err); !isConfig || !strings.Contains(err.Error(), "SECRET is not set") {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(w.opts.Database); err == nil {
		t.Error("it left a database")
	}
}
