package report

import (
	"context"
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/scope"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/scheduler"
	"github.com/tiercel-crawler/tiercel/storage"
)

// Explanation is all that a crawl knows of a URL, and why.
type Explanation struct {
	Page
	Rendering
	Why Why `json:"why"`
	// Path leads from a seed to the page. Of a long one it is the end.
	Path []Step `json:"path"`
	// Hold is the outage of its site, if there is one.
	Hold *Hold `json:"hold,omitzero"`

	ContentType       string   `json:"content_type,omitzero"`
	RedirectTo        string   `json:"redirect_to,omitzero"`
	StandsFor         string   `json:"stands_for,omitzero"` // of a URL that a parameter rule skips
	DeclaredCanonical string   `json:"declared_canonical,omitzero"`
	FirstSeen         Time     `json:"first_seen"`
	LastChanged       Time     `json:"last_changed,omitzero"`
	NextFetch         Time     `json:"next_fetch,omitzero"`
	Fetches           int      `json:"fetch_count"`
	Changes           int      `json:"change_count"`
	ChangeInterval    Duration `json:"change_interval_seconds,omitzero"`
	Pin               string   `json:"pin,omitzero"`
	LinkedFrom        int      `json:"linked_from"` // other pages
	// RedirectedFrom holds the URLs whose redirects lead here, those with most links first.
	RedirectedFrom []Redirect `json:"redirected_from,omitempty"`

	Class        string    `json:"class,omitzero"`
	CanonicalURL string    `json:"canonical_url,omitzero"`
	Threshold    Rank      `json:"switch_above,omitzero"`
	LastElection *Election `json:"last_election,omitzero"`
	// MostLike is set for a canonical that shares most of its text with a page of another class.
	MostLike *Lookalike `json:"most_like,omitzero"`
	// Variant is the lines of a copy's text that its canonical lacks.
	Variant string `json:"variant,omitzero"`
	// Anchors are those credited to the page's canonical, commonest first, of at most MaxLinks links.
	Anchors []Anchor `json:"anchors"`
}

// Why holds an explanation's sentences. Those that do not apply are empty.
type Why struct {
	Found   string `json:"found"`
	State   string `json:"state"`
	Scope   string `json:"scope,omitzero"` // under other settings than the crawl's
	Rank    string `json:"rank,omitzero"`
	Class   string `json:"class,omitzero"`
	Changes string `json:"changes,omitzero"`
	Layer   string `json:"layer,omitzero"`
	Due     string `json:"due"`

	Rendering string `json:"rendering,omitzero"`
	Login     string `json:"login,omitzero"`
}

// Step is one URL on the way from a seed.
type Step struct {
	URL string `json:"url"`
	By  Way    `json:"by"`
}

// Redirect is a URL that redirects, and the number of pages that link to it.
type Redirect struct {
	URL        string `json:"url"`
	LinkedFrom int    `json:"linked_from"`
}

// Anchor is a text of links.
type Anchor struct {
	Text  string `json:"anchor"`
	Links int    `json:"links"`
}

// Way is how a URL was found, in the word that a path shows.
type Way urlstate.Found

func (w Way) String() string {
	switch urlstate.Found(w) {
	case urlstate.FoundSeed, urlstate.FoundGuessedSeed:
		return "seed"
	case urlstate.FoundSeedRedirect, urlstate.FoundRedirect:
		return "redirect"
	case urlstate.FoundCanonical:
		return "rel=canonical"
	case urlstate.FoundListing:
		return "entry"
	case urlstate.FoundByCrawler:
		return "sitemap"
	case urlstate.FoundNofollow:
		return "nofollow"
	default:
		return "link"
	}
}

// MarshalText gives the word.
func (w Way) MarshalText() ([]byte, error) { return []byte(w.String()), nil }

// explainer writes the sentences of an Explanation, from stored facts that it does not show otherwise.
type explainer struct {
	*Explanation
	settings *config.Config

	listing, queued      bool
	pinned               bool // as of its last plan
	isAlias              bool // links to it count for another page
	recheck              urlstate.Recheck
	depth, failures      int
	history              []byte
	visited, pausedUntil Time
	class                Class
	variantURL           string
}

// Explain tells how a page was found, and why it has its state, class and layer.
func Explain(ctx context.Context, db *storage.DB, id int64) (*Explanation, error) {
	r := newReader(ctx, db)
	e := &Explanation{Page: r.page(id), Path: r.path(id)}
	s := explainer{Explanation: e, settings: r.settingsToExplain()}
	r.get(`
		SELECT ifnull(content_type, ''), ifnull((SELECT url FROM _pages WHERE id = p.redirect_to), ''), ifnull(declared_url, ''),
			first_seen, changed_at, iif(queued, first_seen, max(due, visited_at)), fetch_count, change_count,
			(SELECT count(*) FROM _linked WHERE target = p.id),
			is_listing, queued, pinned, lands_on IS NOT NULL, recheck, depth, failures, history, visited_at,
			(SELECT paused_until FROM _hosts WHERE id = p.host_id)
		FROM _pages p WHERE id = ?`, args{id},
		&e.ContentType, &e.RedirectTo, &e.DeclaredCanonical, &e.FirstSeen, &e.LastChanged, &e.NextFetch, &e.Fetches, &e.Changes,
		&e.LinkedFrom, &s.listing, &s.queued, &s.pinned, &s.isAlias, &s.recheck, &s.depth, &s.failures, &s.history, &s.visited,
		&s.pausedUntil)
	if e.State != urlstate.Redirect {
		e.RedirectTo, e.StandsFor = "", e.RedirectTo
	}
	credited := id
	if class, ok := r.class(r.classID(id), Window{Limit: 1}, s.settings); ok {
		s.readClass(r, class)
		credited = class.Canonical.ID
	}
	e.Anchors, e.RedirectedFrom = r.anchors(credited), r.redirectsTo(id)
	e.Hold = r.holdOf(e.URL)
	var whyRendered string
	e.Rendering, whyRendered = r.rendering(e.Page, e.ContentType, s.settings.Render)
	if r.err != nil {
		return nil, r.err
	}

	if interval, ok := s.settings.Layers.Policy().ChangeInterval(scheduler.History(s.history)); ok {
		e.ChangeInterval = Duration(interval)
	}
	pin := s.settings.Layers.FirstPin(e.URL)
	if pin != nil {
		e.Pin = pin.Match.String()
	}
	e.Why = Why{
		Found: s.whyFound(r.now), State: s.whyState(r.now), Rank: s.whyRank(), Class: s.whyClass(), Changes: s.whyChanges(r.now),
		Layer: s.whyLayer(), Due: s.whyDue(r.now), Rendering: whyRendered, Login: r.whyNoLogin(e.Page),
	}
	return e, r.err
}

// whyNoLogin says why a page's site was last asked without its login.
func (r *reader) whyNoLogin(page Page) string {
	var withheld visit.Withheld
	r.get(`SELECT withheld FROM _origins WHERE url = ?`, args{weburl.Origin(page.URL)}, &withheld)
	if withheld == visit.NotWithheld {
		return ""
	}
	return "At the last request to this site, " + withheld.String() + "."
}

// readClass adds what is known of the page's place in its class.
func (s *explainer) readClass(r *reader, class Class) {
	s.Class, s.CanonicalURL, s.Threshold = class.Code, class.Canonical.URL, class.Threshold
	if class.Canonical.ID == s.ID {
		class.Why, class.RankDecides = class.contest.why()
		s.MostLike = r.lookalike(class.id, s.settings.Dedup)
	} else {
		s.Threshold = class.contest.bar(class.contest.member(s.ID))
		r.get(`SELECT text, (SELECT url FROM _pages WHERE id = holder) FROM _own_lines WHERE page = ?`, args{s.ID}, &s.Variant, &s.variantURL)
	}
	s.class = class
	elections := r.elections(class.Canonical.ID, 1)
	if len(elections) > 0 {
		s.LastElection = &elections[0]
	}
}

func (s *explainer) unlinked() bool { return s.depth >= scope.Unlinked }

// path follows the pages on which each was found, up to a seed.
func (r *reader) path(id int64) []Step {
	const maxSteps = 25
	steps := list(r, func(s *Step) []any { return []any{&s.URL, &s.By} }, `
		WITH RECURSIVE way(id, url, found, via) AS (
			SELECT id, url, found, via FROM _pages WHERE id = ?
			UNION
			SELECT p.id, p.url, p.found, p.via FROM way JOIN _pages p ON p.id = way.via LIMIT ?)
		SELECT url, found FROM way`, id, maxSteps)
	slices.Reverse(steps)
	return steps
}

// redirectsTo returns some of the URLs that lead to a page by one or more redirects.
func (r *reader) redirectsTo(id int64) []Redirect {
	const top = 20
	return list(r, func(from *Redirect) []any { return []any{&from.URL, &from.LinkedFrom} }, `
		WITH RECURSIVE earlier(id, url) AS (
			SELECT ?1, ''
			UNION
			SELECT p.id, p.url FROM earlier JOIN _pages p ON p.redirect_to = earlier.id AND p.state = ?2 WHERE p.id <> ?1 LIMIT ?3)
		SELECT url, (SELECT count(*) FROM _linked WHERE target = earlier.id) FROM earlier WHERE id <> ?1 ORDER BY 2 DESC, 1 LIMIT ?4`,
		id, urlstate.Redirect, MaxLinks, top)
}

// anchors returns the commonest anchors that are credited to a page. Pages
// from one template have equal rows, so those are counted before they are parsed.
func (r *reader) anchors(id int64) []Anchor {
	const top = 10
	return list(r, func(a *Anchor) []any { return []any{&a.Text, &a.Links} }, `
		SELECT anchor.value, sum(links) FROM (
			SELECT anchors, count(*) AS links FROM (
				SELECT anchors FROM _link_anchors WHERE target IN (SELECT target FROM _credit WHERE page = ?) LIMIT ?)
			GROUP BY anchors) l
		JOIN json_each(l.anchors) anchor WHERE anchor.value <> '' GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ?`, id, MaxLinks, top)
}
