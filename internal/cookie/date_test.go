package cookie

import (
	"testing"
	"time"
)

func TestCookieDates(t *testing.T) {
	want := time.Date(1994, time.November, 6, 8, 9, 7, 0, time.UTC)
	for _, text := range []string{
		"Sun, 06 Nov 1994 08:09:07 GMT", "Sunday, 06-Nov-94 08:09:07 GMT", "Sun Nov  6 08:09:07 1994",
		"6 november 1994 8:9:7", "Sun Nov 06 1994 08:09:07 GMT+0100 (CET)", "08:09:07am 6th NOV 94",
	} {
		if got := parseDate(text); !got.Equal(want) {
			t.Errorf("%q is %v", text, got)
		}
	}
	for _, text := range []string{"", "0", "06 Nov 1994", "31 Feb 1994 08:09:07", "06 Nov 1600 08:09:07", "06 Nov 1994 08:60:07", "06 Nov 19945 08:09:07"} {
		if got := parseDate(text); !got.IsZero() {
			t.Errorf("%q is %v", text, got)
		}
	}
}

func TestAnOddDateInThePastRemovesACookie(t *testing.T) {
	const url = "http://a.test/"
	jar := set(nil, url, "session=1", "session=deleted; expires=Thursday, 01-Jan-70 00:00:01 GMT")
	if got := jar.Header(url, now()); got != "" {
		t.Errorf("still sends %q", got)
	}
}
