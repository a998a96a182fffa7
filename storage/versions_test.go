package storage

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

// maxTestChain is the longest chain of deltas that the storage makes.
const maxTestChain = 32

func newVersionedCrawl(t *testing.T, settings ...string) (b *testCrawl, url string) {
	t.Helper()
	t.Parallel()
	urls := pageURLs(1)
	b = newTestCrawl(t, urls, settings...)
	noError(t, b.Reconfigure(b.settings))
	return b, urls[0]
}

// reconfigure stands for a new crawl with other settings, and lets its history age by a moment.
func (b *testCrawl) reconfigure(settings ...string) {
	b.tb.Helper()
	b.reopen(settings...)
	noError(b.tb, b.Reconfigure(b.settings))
	b.db.Script(`UPDATE _change_log SET at = at - 1000; UPDATE _event SET at = at - 1000; UPDATE _webhook SET dropped_at = dropped_at - 1000`)
	noError(b.tb, b.Prune(b.tb.Context()))
}

func goneVisit(url string) *visit.Visit {
	return &visit.Visit{URL: url, Started: time.Now(), Outcome: visit.Gone, Status: 410, Reason: "gone"}
}

func TestEveryKeptVersionReadsAsItWasStored(t *testing.T) {
	const kept = maxTestChain + 8
	b, url := newVersionedCrawl(t, fmt.Sprint("history.versions=", kept))
	random, words := rand.New(rand.NewPCG(1, 0)), strings.Fields(testweb.Prose("base", 60))
	var (
		want                []string
		title, target, last string
	)
	for step := range 90 {
		switch at := random.IntN(len(words)); random.IntN(7) {
		case 0:
			words = slices.Concat(words[at:], words[:at])
		case 1:
			title = fmt.Sprint("Title ", step)
		case 2:
			target = fmt.Sprint("/\x00é", step)
		case 3:
			if step > maxTestChain+10 {
				b.record(goneVisit(url))
			}
		default:
			words[at] = fmt.Sprint("語é", step)
		}
		v := linkedVisit(t, url, strings.Join(words, " "), target)
		v.Document.Title = title
		b.record(v)
		if state := fmt.Sprintf("%s|%s|%s%s", title, v.Document.Text, v.Document.Text, v.Document.Marks); state != last {
			want, last = append(want, fmt.Sprint(len(want)+1, " ", state)), state
		}
	}
	got := sqlite.Column[string](b.db, `
		SELECT version || ' ' || v.title || '|' || text || '|' || content FROM versions v JOIN _versions ON number = version ORDER BY version`)
	if diff := cmp.Diff(want[len(want)-kept:], got); diff != "" {
		t.Errorf("versions (-want +got):\n%s", diff)
	}
	b.wantNumbers(map[string]int64{`SELECT count(*) FROM _version`: kept - 1})
}

func TestVersionsTakeLittleRoom(t *testing.T) {
	b, url := newVersionedCrawl(t)
	for price := range 15 {
		b.record(textVisit(t, url, fmt.Sprint(testweb.Prose(1, 2000), " It costs ", price, " euros. ", testweb.Prose(2, 2000))))
	}
	b.wantNumbers(map[string]int64{
		`SELECT count(*) FROM versions WHERE text LIKE '% costs ' || (version - 1) || ' euros%'`: 10,
		`SELECT count(*) FROM _text`: 2, // the present one, and the page's last
		`SELECT sum(length(pieces) + ifnull(length(added), 0)) < 9 * 60 FROM _version`: 1,
	})
}

func TestVersionsArePruned(t *testing.T) {
	b, url := newVersionedCrawl(t, "history.versions=20")
	for i := range 15 {
		b.record(textVisit(t, url, testweb.Prose(i, 20)))
	}
	b.reopen() // as for a rebuild without the config
	b.record(textVisit(t, url, "Last."))
	b.wantNumbers(map[string]int64{`SELECT count(*) FROM versions`: 16})

	b.record(goneVisit(url))
	b.reconfigure("history.versions=2")
	b.wantNumbers(map[string]int64{`SELECT sum(version) FROM versions`: 15 + 16, `SELECT count(*) FROM _version`: 2})

	b.reconfigure("history.keep=1ms")
	b.wantNumbers(map[string]int64{`SELECT count(*) FROM _version`: 0, `SELECT count(*) FROM _text`: 0})
}

func TestWhatAWebhookWaitsForIsNotPruned(t *testing.T) {
	const hook = "http://receiver.test/"
	short := []string{"history.versions=1", "history.keep=1ms"}
	notified := append([]string{"notify.webhooks={url: '" + hook + "', secret_env: S}"}, short...)
	b, url := newVersionedCrawl(t)
	b.record(textVisit(t, url, "Before the webhook."))
	b.reconfigure(notified...)
	for i := range 4 {
		b.record(textVisit(t, url, testweb.Prose(i, 20)))
	}
	want := func(entries, versions int64) {
		t.Helper()
		b.wantNumbers(map[string]int64{
			`SELECT count(*) FROM changes WHERE kind = 'changed'`: entries, `SELECT count(*) FROM _versions`: versions, `SELECT count(*) FROM versions`: 1,
		})
	}
	b.reconfigure(notified...)
	want(4, 5)
	b.reconfigure("history.versions=1") // its config was forgotten
	want(4, 5)
	noError(t, b.SaveDelivery(config.Webhook{URL: hook}.Name(), Delivery{Cursor: 3}))
	b.reconfigure(notified...)
	want(3, 3) // the last one delivered stays, as the latest that has expired
	b.reconfigure(short...)
	want(1, 1)
}

func TestOneURLsVersionsAreFoundWithoutAScan(t *testing.T) {
	b, _ := newVersionedCrawl(t)
	for _, query := range []string{`SELECT * FROM versions WHERE url = 'x' ORDER BY version`, `SELECT * FROM _versions WHERE page = 1`} {
		for scan := range b.db.Rows(`EXPLAIN QUERY PLAN ` + query) {
			var (
				number int
				step   string
			)
			if scan(&number, &number, &number, &step); slices.Contains([]string{"SCAN v", "SCAN d", "SCAN p"}, strings.Split(step, " USING")[0]) {
				t.Errorf("%s: %s", query, step)
			}
		}
	}
	noError(t, b.db.Err())
}
