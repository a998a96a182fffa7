package config

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestDurations(t *testing.T) {
	for _, test := range []struct {
		text, printed string
		want          time.Duration
	}{
		{"0", "0s", 0},
		{".5ms", "0.5ms", 500 * time.Microsecond},
		{"1500ms", "1.5s", 1500 * time.Millisecond},
		{" 1 h 30 m ", "1h30m", 90 * time.Minute},
		{"1d", "24h", day},
		{"1.5d", "36h", 36 * time.Hour},
		{"2w1h", "14d1h", 337 * time.Hour},
		{"36500d", "36500d", maxDuration},
	} {
		if got, err := ParseDuration(test.text); got != test.want || err != nil {
			t.Errorf("ParseDuration(%q) = %v, %v; want %v", test.text, got, err, test.want)
		}
		if got := FormatDuration(test.want); got != test.printed {
			t.Errorf("FormatDuration(%v) = %q, want %q", test.want, got, test.printed)
		}
	}
	for _, text := range []string{"", "5", "h", "-1s", "1h30", "1,5h", "1M", "1y", "1 month", "1.2.3s", "36500d1s", "999999w", "99999999999h"} {
		if got, err := ParseDuration(text); err == nil {
			t.Errorf("ParseDuration(%q) = %v, want an error", text, got)
		}
	}
}

func TestDurationsPrintExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		want := time.Duration(random.Int64N(int64(maxDuration)) >> random.IntN(62))
		if got, err := ParseDuration(FormatDuration(want)); got != want {
			t.Fatalf("%d ns prints as %s, which reads as %d ns, %v", want, FormatDuration(want), got, err)
		}
	}
}
