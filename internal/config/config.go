// Package config reads, checks and prints Tiercel's settings.
package config

import (
	"regexp"
	"time"

	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/scheduler"
)

// Config is a complete, checked set of settings. It holds no secrets, only the
// names of the environment variables that do. Treat it as immutable once loaded.
type Config struct {
	Scope    Scope
	Fetch    Fetch
	Content  Content
	Layers   Layers
	Dedup    Dedup
	PageRank PageRank
	History  History
}

// Hosts says how far from its seeds a crawl may go.
type Hosts string

// The values of scope.hosts.
const (
	SeedHosts   Hosts = "seeds"
	SeedDomains Hosts = "domains"
	AnyHost     Hosts = "any"
)

// Scope decides which URLs are fetched.
type Scope struct {
	Hosts           Hosts
	Include         []*regexp.Regexp
	Exclude         []*regexp.Regexp
	MaxDepth        int // -1 for no limit
	MaxPagesPerHost int // 0 for no limit
	Sitemaps        bool
	FollowNofollow  bool
	DropParams      []string // lower case; a final * matches any ending
	SkipExtensions  []string // lower case, without the dot
}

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

// Site holds what is sent to one named host and to no other.
type Site struct {
	Host        string            // a host name, or host:port
	Headers     map[string]string // header name to value
	HeadersEnv  map[string]string // header name to the variable that holds its value
	User        string
	PasswordEnv string
	BearerEnv   string
}

// Content overrides the content filter's choice of text with CSS selectors.
type Content struct {
	Include []string
	Exclude []string
}

// Layers decides how often pages are fetched again.
type Layers struct {
	Realtime         scheduler.Band
	Daily            scheduler.Band
	Base             scheduler.Band
	RealtimeMaxPages int
	Budget           float64 // refetches a day; 0 for none
	Pins             []Pin
}

// Pin fixes the layer of the URLs that it matches.
type Pin struct {
	Match *regexp.Regexp
	Layer scheduler.Layer
}

// Dedup decides which pages are copies and which copy is the canonical.
type Dedup struct {
	SwitchRatio   float64
	SwitchMargin  float64
	Near          bool
	NearThreshold float64
	LearnParams   bool
	SoftErrors    bool
}

// Margins returns the settings in the form that an election takes.
func (d Dedup) Margins() dedup.Margins {
	return dedup.Margins{Ratio: d.SwitchRatio, Margin: d.SwitchMargin}
}

// PageRank sets up the rank job.
type PageRank struct {
	Interval time.Duration
	Damping  float64
}

// History bounds the record of fetches, elections and changes.
type History struct {
	Keep time.Duration // 0 keeps everything
}
