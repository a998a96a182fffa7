//go:build unix

package crawler

import (
	"fmt"
	"net/http"
	"os"
	"runtime"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler/fetch"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

// These benchmarks each make one long crawl, and report the peak memory of the
// process, so bench/run starts each on its own. The generated sites are served
// in the same process, and their CPU time is included.

const fullSpeed = "fetch: {delay: 0s, per_host: 16, concurrency: 16}"

func resources(b *testing.B) (u syscall.Rusage) {
	b.Helper()
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &u); err != nil {
		b.Fatal(err)
	}
	return u
}

func usage(b *testing.B) (cpu time.Duration, peakMiB float64) {
	b.Helper()
	u := resources(b)
	if peakMiB = float64(u.Maxrss) / 1024; runtime.GOOS == "darwin" {
		peakMiB /= 1024
	}
	return time.Duration(u.Utime.Nano() + u.Stime.Nano()), peakMiB
}

// measure reports what a crawl costs, and returns its CPU time.
func (w *world) measure(b *testing.B, crawl func() Progress) time.Duration {
	b.Helper()
	before, _ := usage(b)
	progress := crawl()
	after, peak := usage(b)
	file, err := os.Stat(w.opts.Database)
	if err != nil {
		b.Fatal(err)
	}
	pages := float64(progress.Fetched)
	b.ReportMetric(pages, "pages")
	b.ReportMetric(pages/progress.Elapsed.Seconds(), "pages/s")
	b.ReportMetric(float64((after-before).Microseconds())/pages, "CPU-µs/page")
	b.ReportMetric(float64(file.Size())/pages, "disk-B/page")
	b.ReportMetric(peak, "peak-MiB")
	if runtime.GOOS == "linux" { // which counts blocks of 512 bytes
		b.ReportMetric(float64(resources(b).Oublock)*512/float64(file.Size()), "writes/file")
	}
	return after - before
}

func BenchmarkOneHost(b *testing.B) {
	for _, pages := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(pages), func(b *testing.B) {
			for b.Loop() {
				w := newWorld(b)
				w.configure(fullSpeed)
				w.network.Serve("a.test", testweb.Generated{Pages: pages, Links: 4})
				w.measure(b, func() Progress { return w.crawl("/0") })
			}
		})
	}
}

// hosts serves a generated site on each of many hosts, and returns their seeds.
func (w *world) hosts(n int, site testweb.Generated) (seeds []string) {
	for _, host := range numbered("h%d.test", n) {
		w.network.Serve(host, site)
		seeds = append(seeds, "http://"+host+"/0")
	}
	return seeds
}

func BenchmarkManyHostsBesideAGiant(b *testing.B) {
	for b.Loop() {
		w := newWorld(b)
		w.configure("fetch: {delay: 0s, per_host: 16}")
		w.network.Serve("a.test", testweb.Generated{Pages: 100_000, Links: 4})
		seeds := append([]string{"/0"}, w.hosts(5000, testweb.Generated{Pages: 20, Links: 4})...)
		w.measure(b, func() Progress { return w.crawl(seeds...) })
	}
}

// BenchmarkLatency compares the requests made with those that the default
// concurrency allows when each takes 100 ms.
func BenchmarkLatency(b *testing.B) {
	const latency, concurrency, window = 100 * time.Millisecond, 64, 30 * time.Second
	for b.Loop() {
		w := newWorld(b)
		var requests atomic.Int64
		seeds := w.hosts(1000, testweb.Generated{})
		for _, host := range numbered("h%d.test", len(seeds)) {
			w.network.Serve(host, http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
				testweb.Generated{Pages: 1000, Links: 4, Latency: latency}.ServeHTTP(rw, r)
				requests.Add(1)
			}))
		}
		w.crawlWith(func(o *Options) { o.For = window }, seeds...)
		b.ReportMetric(100*float64(requests.Load())/float64(concurrency*window/latency), "%-of-possible")
	}
}

func BenchmarkResumeAMillionQueued(b *testing.B) {
	w := newWorld(b)
	w.configure(fullSpeed)
	w.site.SetFallback(func(rw http.ResponseWriter, r *http.Request) {
		testweb.Article(r.URL.Path, numbered(r.URL.Path+"-%d", 1000)...).ServeHTTP(rw, r)
	})
	w.crawlWith(func(o *Options) { o.MaxPages = 1000 }, "/p")
	for b.Loop() {
		start, before := time.Now(), len(w.site.Hits())
		w.crawlWith(func(o *Options) { o.MaxPages = 1 })
		b.ReportMetric(w.site.Hits()[before].At.Sub(start).Seconds(), "s-to-first-request")
	}
}

// BenchmarkSite crawls the site at TIERCEL_BENCH_SEED, and then again with
// Refresh. It is also the place to take a profile of a real crawl.
func BenchmarkSite(b *testing.B) {
	seed := os.Getenv("TIERCEL_BENCH_SEED")
	if seed == "" {
		b.Skip("TIERCEL_BENCH_SEED is not set")
	}
	for b.Loop() {
		w := newWorld(b)
		w.configure(fullSpeed)
		w.opts.network = fetch.Options{}
		first := w.measure(b, func() Progress { return w.crawl(seed) })
		before, _ := usage(b)
		w.crawlWith(func(o *Options) { o.Refresh = true })
		after, _ := usage(b)
		b.ReportMetric(float64(after-before)/float64(first), "recrawl-CPU-share")
	}
}
