package config

import (
	"slices"
	"time"
)

// setting is one row of the table that drives reading, checking, printing and reloading.
type setting struct {
	key     string
	applies moment
	field   field
	help    string
}

// moment says when an edit reaches a running crawl.
type moment uint8

const (
	live moment = iota
	onRestart
)

const (
	maxCount       = 1_000_000_000
	maxConnections = 10_000
)

// settings returns the table, bound to c, in the order of printing.
func (c *Config) settings() []setting {
	return slices.Concat(c.Scope.settings(), c.Fetch.settings(), c.Content.settings(),
		c.Layers.settings(), c.Dedup.settings(), c.PageRank.settings(), c.History.settings())
}

func (s *Scope) settings() []setting {
	return []setting{
		{"scope.hosts", live, bind(&s.Hosts, oneOf(SeedHosts, SeedDomains, AnyHost)), "Where links are followed. " +
			"seeds: the seeds' hosts and ports, their www. and http/https twins, and where a seed redirects to. " +
			"domains: the seeds' registrable domains. any: everywhere."},
		{"scope.include", live, lines(&s.Include, pattern()), "If there are any, follow only URLs that match one of these regular expressions."},
		{"scope.exclude", live, lines(&s.Exclude, pattern()), "Never follow URLs that match one of these regular expressions."},
		{"scope.max_depth", live, bind(&s.MaxDepth, integer(-1, maxCount)), "Links from a seed. 0: the seeds alone. -1: no limit."},
		{"scope.max_pages_per_host", live, bind(&s.MaxPagesPerHost, integer(0, maxCount)), "The most pages to take from one host. 0: no limit."},
		{"scope.sitemaps", live, bind(&s.Sitemaps, boolean()), "Find pages through sitemaps and feeds too."},
		{"scope.follow_nofollow", live, bind(&s.FollowNofollow, boolean()), "Follow links marked nofollow. They never pass on PageRank."},
		{"scope.drop_params", onRestart, words(&s.DropParams, paramName()), "Parameters to remove from every URL. A final * matches any ending."},
		{"scope.skip_extensions", live, words(&s.SkipExtensions, extension()), "Links to files with these endings are not fetched."},
	}
}

func (f *Fetch) settings() []setting {
	return []setting{
		{"fetch.user_agent", onRestart, bind(&f.UserAgent, userAgent()), "Its first word selects the robots.txt group. " +
			productPlaceholder + " stands for the running version."},
		{"fetch.concurrency", onRestart, bind(&f.Concurrency, integer(1, maxConnections)), "Requests in flight, over all hosts."},
		{"fetch.per_host", live, bind(&f.PerHost, integer(1, maxConnections)), "Requests in flight to one host name."},
		{"fetch.delay", live, bind(&f.Delay, duration(0)), "Between the starts of two requests to one host name."},
		{"fetch.max_crawl_delay", live, bind(&f.MaxCrawlDelay, duration(0)), "The cap on a Crawl-delay in robots.txt."},
		{"fetch.timeout", onRestart, bind(&f.Timeout, duration(time.Millisecond)), "For a whole request, body included."},
		{"fetch.retries", live, bind(&f.Retries, integer(0, 20)), "Further tries after a failure that may pass."},
		{"fetch.max_body", onRestart, bind(&f.MaxBody, byteSize(1000, 512<<20)), "A body that is larger after decompression is refused."},
		{"fetch.allow_private", live, bind(&f.AllowPrivate, boolean()), "If false, private addresses are fetched only for host names that a seed has."},
		{"fetch.obey_robots", live, bind(&f.ObeyRobots, boolean()), "Obey robots.txt. Turn this off only for sites of your own."},
		{"fetch.proxy", onRestart, bind(&f.Proxy, proxy()), "Such as socks5://user:${PROXY_PASSWORD}@host:1080. If empty, HTTP_PROXY and its kin apply."},
		{"fetch.ca_file", onRestart, bind(&f.CAFile, anyText()), "A PEM file of certificate authorities to trust besides the system's."},
		{"fetch.sites", onRestart, lines(&f.Sites, site(&f.Sites)), "Headers and logins for named hosts: " +
			"[{host, headers, headers_env, user, password_env, bearer_env}]. Keys that end in _env name environment variables."},
	}
}

func (c *Content) settings() []setting {
	return []setting{
		{"content.include", onRestart, lines(&c.Include, selector()), "CSS selectors of the main content. If there are none, it is detected."},
		{"content.exclude", onRestart, lines(&c.Exclude, selector()), "CSS selectors of what is never main content."},
	}
}

func (l *Layers) settings() []setting {
	wait := duration(time.Millisecond)
	return []setting{
		{"layers.realtime.interval", live, bind(&l.Realtime.Interval, wait), "The longest that a page of this layer waits."},
		{"layers.realtime.min_interval", live, bind(&l.Realtime.MinInterval, wait), "The shortest, for pages that merit it. " +
			"Where interval is given alone, every page of the layer is fetched at just that pace."},
		{"layers.realtime.max_pages", live, bind(&l.RealtimeMaxPages, integer(0, maxCount)), "The most pages that may rise to this layer."},
		{"layers.daily.interval", live, bind(&l.Daily.Interval, wait), ""},
		{"layers.daily.min_interval", live, bind(&l.Daily.MinInterval, wait), ""},
		{"layers.base.interval", live, bind(&l.Base.Interval, wait), ""},
		{"layers.base.min_interval", live, bind(&l.Base.MinInterval, wait), ""},
		{"layers.budget", live, bind(&l.Budget, number(0, 1e12)), "Refetches a day to aim for. 0: none. Each layer's interval outranks it."},
		{"layers.pins", live, lines(&l.Pins, pin()), "Fixed layers, such as [{match: /news/$, layer: realtime}]. The first match counts."},
	}
}

func (d *Dedup) settings() []setting {
	return []setting{
		{"dedup.switch_ratio", live, bind(&d.SwitchRatio, number(1, maxCount)), "A copy takes over when its PageRank is above the canonical's times this..."},
		{"dedup.switch_margin", live, bind(&d.SwitchMargin, number(0, maxCount)), "...and above the canonical's plus this. The mean PageRank is 1."},
		{"dedup.near", live, bind(&d.Near, boolean()), "Also group pages whose main content is almost the same."},
		{"dedup.near_threshold", live, bind(&d.NearThreshold, number(0.1, 1)), "The similarity from which pages are near duplicates."},
		{"dedup.learn_params", live, bind(&d.LearnParams, boolean()), "Skip URLs that differ only in a parameter shown to change nothing."},
		{"dedup.soft_errors", live, bind(&d.SoftErrors, boolean()), `Treat a "not found" page that is served with status 200 as an error.`},
	}
}

func (p *PageRank) settings() []setting {
	return []setting{
		{"pagerank.interval", live, bind(&p.Interval, duration(time.Millisecond)), "Between rank jobs under --watch."},
		{"pagerank.damping", live, bind(&p.Damping, number(0.01, 0.99)), "The share of a page's rank that its links pass on."},
	}
}

func (h *History) settings() []setting {
	return []setting{
		{"history.keep", live, bind(&h.Keep, duration(0)), "How long the record of fetches, elections and changes is kept. 0: for ever."},
	}
}

// Keys returns every dotted key, in the order of printing.
func Keys() []string {
	var keys []string
	for _, s := range new(Config).settings() {
		keys = append(keys, s.key)
	}
	return keys
}

// sectionsOf returns the sections that hold a key, outermost first: "layers" and
// "layers.daily" for "layers.daily.interval".
func sectionsOf(key string) []string {
	var sections []string
	for i, c := range key {
		if c == '.' {
			sections = append(sections, key[:i])
		}
	}
	return sections
}
