package changelog

import (
	"regexp"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/event"
)

func TestParsePosition(t *testing.T) {
	now := time.Date(2026, 3, 2, 8, 0, 0, 0, time.UTC)
	for text, want := range map[string]Position{
		"0": {}, "1207": {Cursor: 1207}, "now": {From: now}, "24h": {From: now.AddDate(0, 0, -1)},
		"2026-03-02 08:00": {From: now}, "2026-03-02T09:00:00+01:00": {From: now}, "2026-03-02": {From: now.Add(-8 * time.Hour)},
	} {
		if got, err := ParsePosition(text, now); err != nil || got.Cursor != want.Cursor || !got.From.Equal(want.From) {
			t.Errorf("%s: got %+v (%v), want %+v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "-1", "soon", "2026-13-01"} {
		if _, err := ParsePosition(text, now); err == nil {
			t.Errorf("%q was taken", text)
		}
	}
}

func TestWhatASubscriptionWants(t *testing.T) {
	changes, shop := Subscription{Events: []string{"*.changed"}}, Subscription{Match: regexp.MustCompile("/shop")}
	for name, test := range map[string]struct {
		subscription Subscription
		notice       Notice
		want         bool
	}{
		"all by default":         {Subscription{}, Notice{Type: event.SelectorLost}, true},
		"a type by its pattern":  {changes, Notice{Type: event.PageChanged}, true},
		"no new document":        {changes, Notice{Type: event.DocumentAdded}, false},
		"one that came changed":  {changes, Notice{Type: event.DocumentAdded, hasDiff: true}, true},
		"not for alerts alone":   {Subscription{Events: []string{"site.*"}}, Notice{Type: event.DocumentAdded, hasDiff: true}, false},
		"a program gets rereads": {changes, Notice{Type: event.DocumentChanged, reread: true}, true},
		"a chat does not":        {Subscription{OmitRereads: true}, Notice{Type: event.DocumentChanged, reread: true}, false},
		"another URL":            {shop, Notice{Type: event.PageFailing, URL: "/blog"}, false},
		"moved from a match":     {shop, Notice{Type: event.DocumentAdded, URL: "/store", PreviousURL: "/shop"}, true},
	} {
		if got, err := test.subscription.Wants(t.Context(), nil, test.notice); got != test.want || err != nil {
			t.Errorf("%s: got %t (%v)", name, got, err)
		}
	}
}
