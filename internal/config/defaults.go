package config

import (
	"strings"
	"time"

	"github.com/tiercel-crawler/tiercel/scheduler"
)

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
	pdf epub mobi doc docx xls xlsx ppt pptx odt ods odp rtf
	exe msi dll dmg iso apk deb rpm jar whl wasm`

// Default returns the settings that apply where the user gives none.
func Default() *Config {
	return &Config{
		Scope: Scope{
			Hosts:           SeedHosts,
			MaxDepth:        -1,
			MaxPagesPerHost: 2_000_000,
			Sitemaps:        true,
			DropParams:      strings.Fields(defaultDropParams),
			SkipExtensions:  strings.Fields(defaultSkipExtensions),
		},
		Fetch: Fetch{
			UserAgent:     product(),
			Concurrency:   64,
			PerHost:       2,
			Delay:         250 * time.Millisecond,
			MaxCrawlDelay: time.Minute,
			Timeout:       30 * time.Second,
			Retries:       2,
			MaxBody:       16 << 20,
			ObeyRobots:    true,
		},
		Layers: Layers{
			Realtime:         scheduler.Band{MinInterval: 5 * time.Minute, Interval: 4 * time.Hour},
			Daily:            scheduler.Band{MinInterval: 4 * time.Hour, Interval: day},
			Base:             scheduler.Band{MinInterval: day, Interval: 30 * day},
			RealtimeMaxPages: 10_000,
		},
		Dedup: Dedup{
			SwitchRatio:   1.25,
			SwitchMargin:  0.1,
			Near:          true,
			NearThreshold: 0.85,
			LearnParams:   true,
			SoftErrors:    true,
		},
		PageRank: PageRank{Interval: 10 * time.Minute, Damping: 0.85},
		History:  History{Keep: 30 * day},
	}
}
