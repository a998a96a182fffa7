package simulate

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/scheduler"
)

func TestForecastAgreesWithASimulation(t *testing.T) {
	for _, budget := range []float64{0, 150} {
		settings := withBudget(budget)
		c := newCrawl(settings, invent(300), horizon, false)
		if err := c.run(t.Context()); err != nil {
			t.Fatal(err)
		}
		happened, forecast := c.layers.result(c.policy, c.known).Total, Forecast(c.policy, c.known).Total
		if math.Abs(forecast.RequestsPerDay/happened.RequestsPerDay-1) > 0.15 || math.Abs(forecast.Freshness-happened.Freshness) > 0.04 {
			t.Errorf("budget %v: forecast %+v after %+v", budget, forecast, happened)
		}
	}
}

func TestForecastByLayer(t *testing.T) {
	settings := withBudget(30)
	settings.Realtime = scheduler.Band{MinInterval: time.Hour, Interval: time.Hour}
	result := Forecast(settings.Policy(), slices.Values([]scheduler.Page{
		{Key: 1, Layer: scheduler.Realtime, Pinned: true},
		{Key: 2, Layer: scheduler.Realtime, Pinned: true},
		{Key: 3, Dormant: true},
	}))
	realtime, daily, base := result.Layers[0], result.Layers[1], result.Layers[2]
	if realtime.Pages != 2 || realtime.RequestsPerDay < 48 || realtime.RequestsPerDay > 50 {
		t.Errorf("%+v, want 2 pages fetched hourly", realtime)
	}
	if daily != (Row{Layer: "daily", Freshness: 1}) || base.Pages != 1 || result.Total.Freshness != realtime.Freshness {
		t.Errorf("%+v, want daily empty and the dormant page left out of freshness", result)
	}
	if !result.OverBudget || result.FetchedOnce != 2 {
		t.Errorf("%+v, want over budget and 2 pages whose pace is a guess", result)
	}
}
