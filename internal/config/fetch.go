package config

import "time"

// Fetch decides how requests are made.
type Fetch struct {
	UserAgent     string
	Concurrency   int
	PerHost       int
	Delay         time.Duration
	MaxCrawlDelay time.Duration
	Timeout       time.Duration
	Retries       int
	MaxBody       int64
	AllowPrivate  bool
	ObeyRobots    bool
	Proxy         string
	CAFile        string
	Sites         []Site
}

const maxConnections = 10_000

func defaultFetch() Fetch {
	return Fetch{
		UserAgent:     product(),
		Concurrency:   64,
		PerHost:       2,
		Delay:         250 * time.Millisecond,
		MaxCrawlDelay: time.Minute,
		Timeout:       30 * time.Second,
		Retries:       2,
		MaxBody:       16 << 20,
		ObeyRobots:    true,
	}
}

// CrawlDelay returns how much of the Crawl-delay in a robots.txt is kept to.
func (f *Fetch) CrawlDelay(asked time.Duration) time.Duration {
	if !f.ObeyRobots {
		return 0
	}
	return min(asked, f.MaxCrawlDelay)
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
		{"fetch.proxy", onRestart, bind(&f.Proxy, proxy()), "Such as socks5://user:${PROXY_PASSWORD}@host:1080. If empty, HTTP_PROXY, HTTPS_PROXY and NO_PROXY apply."},
		{"fetch.ca_file", onRestart, bind(&f.CAFile, anyText()), "A PEM file of certificate authorities to trust besides the system's."},
		{"fetch.sites", onRestart, records(&f.Sites, siteExample, (*Site).members, f.checkSite), "Headers and logins for named hosts: " +
			"[{host, headers, headers_env, user, password_env, bearer_env, allow_rsa_key_exchange}]. Keys that end in _env name environment variables."},
	}
}
