package sitemap

import (
	"testing"
	"time"
)

func TestDates(t *testing.T) {
	for want, forms := range map[string][]string{
		"2026-01-01T00:00:00Z":   {"2026", "2026-01"},
		"2026-08-04T00:00:00Z":   {"2026-08-04", "2026-8-4", "2026/08/04", "20260804", "2026-08-04Z", "4 Aug 2026", "August 4, 2026", "04-Aug-2026"},
		"2026-08-04T05:00:00Z":   {"2026-08-04-05:00"},
		"2026-08-04T10:30:15.5Z": {"2026-08-04T10:30:15.500Z", "2026-08-04T12:30:15.5+0200"},
		"2026-08-04T10:30:00Z": {
			"2026-08-04T10:30:00Z", "2026-08-04t10:30z", "2026-08-04T10:30:00", "2026-08-04 10:30:00", "2026-08-04 10:30:00 UTC",
			"2026-08-04T12:30+02:00", "2026-08-04T16:00:00+0530", "2026-08-04T05:30:00-05", "2026-08-04 07:00:00 -0330", "20260804T103000Z",
			"Tue, 04 Aug 2026 10:30:00 GMT", "Tue, 4 Aug 26 10:30 UT", "04 Aug 2026 06:30:00 EDT", "Tue,04 Aug 2026 02:30:00 PST",
			"Tuesday, 04-Aug-26 10:30:00 GMT", "Tues, 04 August 2026 12:30:00 +0200 (CEST)", "Tue, 04 Aug 2026 12:30:00 GMT+2",
			"Mon, 04 Aug 2026 5:30:00 -0500", "mar., 04 Aug 2026 10:30:00 +00:00", "Aug 4, 2026 10:30 AM", "Tue, Aug 4 2026 12:30:00 CEST",
			"Tue Aug 04 2026 10:30:00 GMT+0000 (Coordinated Universal Time)",
		},
		"0001-01-01T00:00:00Z": {"", "yesterday", "0000-00-00", "1970-01-01T00:00:00Z", "2026-13-45", "1785839400", "+", "-"},
	} {
		for _, form := range forms {
			if got := parseDate(form).Format(time.RFC3339Nano); got != want {
				t.Errorf("%q: got %s, want %s", form, got, want)
			}
		}
	}
}

func FuzzParseDate(f *testing.F) {
	f.Add("Tue, 04 Aug 2026 12:30:00 +0200 (CEST)")
	f.Add("2026-08-04T12:30+02:00")
	f.Fuzz(func(t *testing.T, text string) {
		date := parseDate(text)
		if again := parseDate(date.Format(time.RFC3339Nano)); !again.Equal(date) || date.Location() != time.UTC {
			t.Errorf("got %v, and then %v", date, again)
		}
	})
}
