package config

import (
	"regexp"
	"strings"
)

// Hosts says how far from its seeds a crawl may go.
type Hosts string

// The values of scope.hosts.
const (
	SeedFolders Hosts = "folders"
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
	SkipActions     bool
	KeepUnlinked    bool
	DropParams      []string // lower case; a final * matches any ending
	SkipExtensions  []string // lower case, without the dot
}

// defaultDropParams holds only names that never choose content. Those that some
// sites use for that, such as id, sid, ref, s and source, are left to dedup.learn_params.
const defaultDropParams = `
	utm_* gclid gclsrc gbraid wbraid dclid gad_source gad_campaignid srsltid _ga _gl
	fbclid igshid msclkid twclid ttclid yclid ysclid li_fat_id mc_cid mc_eid mkt_tok
	_hsenc _hsmi __hstc __hssc __hsfp hsctatracking mtm_* pk_campaign pk_kwd s_kwcid
	vero_id vero_conv oly_anon_id oly_enc_id _openstat
	jsessionid phpsessid aspsessionid* cfid cftoken oscsid zenid`

// defaultSkipExtensions leaves out endings that pages have too, as /wiki/Node.js
// and /company/example.ai do. A wrong skip loses a page, while a wrong fetch
// costs one request, which ends at the Content-Type.
const defaultSkipExtensions = `
	jpg jpeg png gif webp avif heic bmp tif tiff ico svg svgz psd eps
	mp3 m4a aac ogg oga opus flac wav wma mp4 m4v mov avi mkv webm ogv wmv flv mpg mpeg swf
	zip rar 7z tar tgz bz2 xz zst woff woff2 ttf otf eot css
	epub mobi doc xls ppt ods odp rtf
	exe msi dll dmg iso apk deb rpm jar whl wasm`

func defaultScope() Scope {
	return Scope{
		Hosts:           SeedHosts,
		MaxDepth:        -1,
		MaxPagesPerHost: 2_000_000,
		Sitemaps:        true,
		SkipActions:     true,
		KeepUnlinked:    true,
		DropParams:      strings.Fields(defaultDropParams),
		SkipExtensions:  strings.Fields(defaultSkipExtensions),
	}
}

func (s *Scope) settings() []setting {
	return []setting{
		{"scope.hosts", live, bind(&s.Hosts, oneOf(SeedFolders, SeedHosts, SeedDomains, AnyHost)), "Where links are followed. " +
			"seeds: the seeds' hosts and ports, their www. and http/https twins, and where a seed redirects to. " +
			"folders: the same, but only in and below each seed's folder. " +
			"domains: the seeds' registrable domains. any: everywhere."},
		{"scope.include", live, lines(&s.Include, pattern()), "If there are any, follow only URLs that match one of these regular expressions."},
		{"scope.exclude", live, lines(&s.Exclude, pattern()), "Never follow URLs that match one of these regular expressions."},
		{"scope.max_depth", live, bind(&s.MaxDepth, integer(-1, maxCount)), "Links from a seed. 0: the seeds alone. -1: no limit."},
		{"scope.max_pages_per_host", live, bind(&s.MaxPagesPerHost, integer(0, maxCount)), "The most pages to take from one host. 0: no limit."},
		{"scope.sitemaps", live, bind(&s.Sitemaps, boolean()), "Find pages through sitemaps and feeds too."},
		{"scope.follow_nofollow", live, bind(&s.FollowNofollow, boolean()), "Follow links marked nofollow. They never pass on PageRank."},
		{"scope.skip_actions", live, bind(&s.SkipActions, boolean()), "Do not fetch feeds of comments, or links that do something: " +
			"sign out, edit, reply, add to cart, a wiki's history and tools."},
		{"scope.keep_unlinked", live, bind(&s.KeepUnlinked, boolean()), "If false, pages that no seed leads to any more leave the crawl."},
		{"scope.drop_params", onRestart, words(&s.DropParams, paramName()), "Parameters to remove from every URL. A final * matches any ending."},
		{"scope.skip_extensions", live, words(&s.SkipExtensions, extension()), "Links to files with these endings are not fetched."},
	}
}
