package urlstate

// The numbers of these enumerations are stored, so new values go at the end.

// Kind is what a URL is fetched as.
type Kind uint8

// The kinds of URL. Views show only the first two.
const (
	KindPage      Kind = iota
	KindListing        // a sitemap or feed
	KindGuess          // /sitemap.xml, until it proves to be a sitemap
	KindProbe          // a made-up path, to learn what the site's error page looks like
	KindAbandoned      // the https form of a seed without a scheme, on a host without https
)

// Hidden reports whether the crawler made the URL up, so that views leave it out.
func (k Kind) Hidden() bool { return k != KindPage && k != KindListing }

// State is where a URL stands.
type State uint8

// The states of a URL. docs/architecture.md has their diagram.
const (
	Queued   State = iota // it waits for its first fetch
	OK                    // its response is stored
	Redirect              // it leads to another URL
	Error                 // it is gone, or has failed for long
	Blocked               // robots.txt forbids it
	Skipped               // a rule keeps it from being fetched or read
	External              // its host is not part of the crawl
)

// Hold is what keeps a URL from being fetched, and so what would release it.
type Hold uint8

// The holds.
const (
	HoldNone    Hold = iota
	HoldScope        // the scope rules
	HoldPrivate      // its address is private
	HoldParam        // a learned parameter rule
	HoldRobots       // its robots.txt cannot be reached
)

// Unscheduled reports whether the hold leaves a URL without a due time.
func (h Hold) Unscheduled() bool { return h != HoldNone && h != HoldRobots }

// Obstacle is what kept a page's content from being read, which other settings would get past.
type Obstacle uint8

// The obstacles.
const (
	NoObstacle        Obstacle = iota
	ObstacleScripts            // it needs rendering
	ObstacleBodyLimit          // it is a file that is over fetch.max_body
)

// Found is how a URL came to be known.
type Found uint8

// The ways to find a URL.
const (
	FoundSeed         Found = iota
	FoundGuessedSeed        // a seed that was given without a scheme
	FoundSeedRedirect       // a seed redirects to it
	FoundLink
	FoundRedirect
	FoundCanonical
	FoundListing
	FoundByCrawler // named in robots.txt, or made up
	FoundNofollow
	FoundDeadEnd     // linked from a chain of pages that brings nothing new
	FoundCombination // one more combination of filters that bring nothing new
	FoundCommentFeed // a page declares it as a feed of comments
	FoundNoMore      // no seed leads to it any more
)

// Seed reports whether the URL is a seed, or stands in for one.
func (f Found) Seed() bool { return f.Given() || f == FoundSeedRedirect }

// Given reports whether the user gave the URL.
func (f Found) Given() bool { return f == FoundSeed || f == FoundGuessedSeed }

// Strength is higher for a way of being found that gives a URL more claim to a fetch.
func (f Found) Strength() int {
	switch f {
	case FoundSeed, FoundGuessedSeed:
		return 3
	case FoundSeedRedirect:
		return 2
	case FoundNofollow, FoundDeadEnd, FoundCombination:
		return 0
	case FoundNoMore:
		return -1
	default:
		return 1
	}
}

// Urgency orders a host's backlog. Rank decides between equals.
type Urgency uint8

// The urgencies, from the lowest.
const (
	NotQueued Urgency = iota
	Normal
	Early
	Immediate
)

// Recheck is why a page is due before its planned time.
type Recheck uint8

// The reasons for an early fetch.
const (
	RecheckNone      Recheck = iota
	RecheckRequested         // by the user, or because what kept it from working may have passed
	RecheckLastmod           // a sitemap or feed says that it has changed
	RecheckEvidence          // its answer settles a doubt, such as whether its site has an outage
	RecheckReleased          // it was held through an outage, or as a suspect of one
	RecheckLook              // it is not in the crawl, and is queued only to see what a redirect leads to
)

// Change is the kind of an entry in the change log.
type Change uint8

// What can happen to a document.
const (
	Added Change = iota
	Changed
	Removed
)

// ParamVerdict is what has been learned of a query parameter under one path.
type ParamVerdict uint8

// The verdicts on a parameter.
const (
	ParamUndecided ParamVerdict = iota
	ParamIgnored                // it changes nothing
	ParamMatters
	ParamWithdrawn // it was ignored until it proved to matter
)

// Names returns the name of each value, by enumeration. SQL refers to values by
// these names, and the views show them.
func Names() map[string][]string {
	return map[string][]string{
		"kind": {KindPage: "page", KindListing: "listing", KindGuess: "guess", KindProbe: "probe", KindAbandoned: "abandoned"},
		"state": {
			Queued: "queued", OK: "ok", Redirect: "redirect", Error: "error",
			Blocked: "blocked", Skipped: "skipped", External: "external",
		},
		"hold":     {HoldNone: "none", HoldScope: "scope", HoldPrivate: "private", HoldParam: "param", HoldRobots: "robots"},
		"obstacle": {NoObstacle: "none", ObstacleScripts: "scripts", ObstacleBodyLimit: "body_limit"},
		"found": {
			FoundSeed: "seed", FoundGuessedSeed: "guessed_seed", FoundSeedRedirect: "seed_redirect",
			FoundLink: "link", FoundRedirect: "redirect", FoundCanonical: "canonical", FoundListing: "listing",
			FoundByCrawler: "crawler", FoundNofollow: "nofollow", FoundDeadEnd: "dead_end", FoundCombination: "combination", FoundCommentFeed: "comment_feed",
			FoundNoMore: "no_more",
		},
		"urgency": {NotQueued: "none", Normal: "normal", Early: "early", Immediate: "immediate"},
		"recheck": {
			RecheckNone: "none", RecheckRequested: "requested", RecheckLastmod: "lastmod",
			RecheckEvidence: "evidence", RecheckReleased: "released", RecheckLook: "look",
		},
		"change": {Added: "added", Changed: "changed", Removed: "removed"},
		"param":  {ParamUndecided: "undecided", ParamIgnored: "active", ParamMatters: "matters", ParamWithdrawn: "withdrawn"},
	}
}
