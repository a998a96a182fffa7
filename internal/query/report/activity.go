package report

import (
	"context"
	"time"

	"github.com/tiercel-crawler/tiercel/storage"
)

// Activity is a crawl's latest requests, in periods of equal length.
type Activity struct {
	Start   time.Time
	Step    Duration
	Periods []Period
}

// Period counts requests by what they found.
type Period struct{ Fetched, Unchanged, Changed, Failed int }

// Total counts all of a period's requests.
func (p Period) Total() int { return p.Fetched + p.Unchanged + p.Changed + p.Failed }

const (
	activityRequests = 100_000
	activityPeriods  = 60
)

// ReadActivity covers the last 100,000 requests, in at most 60 periods. It
// leaves out probes, which are meant to fail.
func ReadActivity(ctx context.Context, db *storage.DB) (Activity, error) {
	const latest = ` FROM _fetches WHERE id > (SELECT max(id) FROM _fetches) - ?1 `
	r := newReader(ctx, db)
	var first, last Time
	if r.get(`SELECT min(at), max(at)`+latest, args{activityRequests}, &first, &last); first.IsZero() {
		return Activity{}, r.err
	}
	step := roundStep(last.Sub(first.Time) / (activityPeriods - 1))
	a := Activity{Start: first.Truncate(step), Step: Duration(step)}
	a.Periods = make([]Period, last.Sub(a.Start)/step+1)

	var (
		index, total int
		p            Period
	)
	r.each(`
		SELECT (at - ?2) / ?3, count(*), sum(status IS 304), sum(changed), sum(ifnull(status >= 400, 1))`+latest+`
		AND at BETWEEN ?2 AND ?4 AND NOT made_up GROUP BY 1`,
		args{activityRequests, a.Start.UnixMilli(), step.Milliseconds(), last.UnixMilli()},
		[]any{&index, &total, &p.Unchanged, &p.Changed, &p.Failed}, func() {
			p.Fetched = total - p.Unchanged - p.Changed - p.Failed
			a.Periods[index] = p
		})
	return a, r.err
}

// roundStep returns the first round length of time above least.
func roundStep(least time.Duration) time.Duration {
	const ms, s, m, h, day = time.Millisecond, time.Second, time.Minute, time.Hour, 24 * time.Hour
	for _, step := range []time.Duration{
		10 * ms, 20 * ms, 50 * ms, 100 * ms, 200 * ms, 500 * ms, s, 2 * s, 5 * s, 10 * s, 30 * s,
		m, 2 * m, 5 * m, 10 * m, 30 * m, h, 2 * h, 6 * h, 12 * h,
	} {
		if step > least {
			return step
		}
	}
	return least.Truncate(day) + day
}
