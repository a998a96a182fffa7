package report

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/text/term"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/scheduler"
)

func (s *explainer) whyFound(now time.Time) string {
	var how string
	switch urlstate.Found(s.Path[len(s.Path)-1].By) {
	case urlstate.FoundSeed, urlstate.FoundGuessedSeed:
		return "It is a seed, added " + s.FirstSeen.Relative(now) + "."
	case urlstate.FoundSeedRedirect:
		return "A seed redirects to it. It was first seen " + s.FirstSeen.Relative(now) + "."
	case urlstate.FoundByCrawler:
		return "It is named in robots.txt, or is where sitemaps usually are. It was first seen " + s.FirstSeen.Relative(now) + "."
	case urlstate.FoundNoMore:
		return "It was first seen " + s.FirstSeen.Relative(now) + ". It comes back if a page links to it, or if it is given as a seed."
	case urlstate.FoundRedirect:
		how = "through a redirect"
	case urlstate.FoundCanonical:
		how = "in a rel=canonical tag"
	case urlstate.FoundListing:
		how = "in a sitemap or feed"
	case urlstate.FoundNofollow:
		how = "through a nofollow link"
	default:
		how = "through a link"
	}
	distance := term.Count(s.depth, "link", "links") + " from a seed"
	if s.unlinked() {
		distance = "and no links lead to it from a seed"
	}
	return fmt.Sprintf("It was found %s %s, %s.", s.FirstSeen.Relative(now), how, distance)
}

func (s *explainer) whyState(now time.Time) string {
	switch s.State {
	case urlstate.Queued:
		return "It waits in its host's queue, where pages of higher rank go first."
	case urlstate.Error:
		return "Its last visit, " + s.visited.Relative(now) + ", failed: " + s.Reason + "."
	case urlstate.Blocked, urlstate.Skipped, urlstate.External:
		if s.isAlias {
			return "It is not fetched: " + s.Reason + ". It stands for " + s.StandsFor
		}
		if s.State == urlstate.Skipped && s.Status != 0 {
			return "It is not read: " + s.Reason + "."
		}
		return "It is not fetched: " + s.Reason + "."
	case urlstate.OK, urlstate.Redirect:
	}

	if s.Failing {
		kept := "Its stored content is kept"
		if s.State == urlstate.Redirect {
			kept = "It is still taken to redirect to " + s.RedirectTo
		}
		return fmt.Sprintf("It is failing, as of %s: %s. %s unless that lasts.", s.visited.Relative(now), s.Reason, kept)
	}
	note := ""
	if s.Reason != "" {
		note = " (" + s.Reason + ")"
	}
	if s.State == urlstate.Redirect {
		kind := "temporarily"
		if s.isAlias {
			kind = "for good"
		}
		how := fmt.Sprint("status ", s.Status)
		if s.Status == http.StatusOK {
			how = "a meta refresh"
		}
		return fmt.Sprintf("It redirects %s, by %s, to %s%s", kind, how, s.RedirectTo, note)
	}
	what := s.ContentType
	if s.listing {
		what = "a sitemap or feed"
	}
	text := fmt.Sprintf("It was last fetched %s: status %d%s%s.", s.LastFetched.Relative(now), s.Status, prefixed(", ", what), note)
	if s.NoIndex {
		text += " It is noindex, so it is not among the documents."
	}
	return text
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

func (s *explainer) whyRank() string {
	links := "No other page links to it."
	if s.LinkedFrom > 0 {
		links = term.Count(s.LinkedFrom, "page links", "pages link") + " to it."
	}
	through := s.linksThroughRedirects()
	if through != "" && s.LinkedFrom > 0 {
		links += " " + through
	} else if through != "" {
		links = through
	}
	switch {
	case s.listing:
		return ""
	case s.isAlias:
		return links + " Its rank goes to the page that it leads to."
	case s.Rank > 0:
		return fmt.Sprintf("Its PageRank is %s (the mean is 1). %s", s.Rank, links)
	case s.State == urlstate.Queued, s.State == urlstate.OK, s.State == urlstate.Redirect:
		return "The rank job has not ranked it yet. " + links
	}
	return links + " A page in this state has no rank."
}

// linksThroughRedirects says which links reach the page by way of redirects, if any do.
func (s *explainer) linksThroughRedirects() string {
	links, redirects := 0, 0
	for _, from := range s.RedirectedFrom {
		links, redirects = links+from.LinkedFrom, redirects+min(from.LinkedFrom, 1)
	}
	if links == 0 {
		return ""
	}
	way := "a redirect from "
	if redirects > 1 {
		way = "redirects, most of them from "
	}
	return term.Count(links, "link leads", "links lead") + " to it through " + way + s.RedirectedFrom[0].URL + "."
}

func (s *explainer) whyClass() string {
	declared := ""
	if s.DeclaredCanonical != "" && s.DeclaredCanonical != s.CanonicalURL {
		declared = " Its rel=canonical names " + s.DeclaredCanonical
	}
	switch {
	case s.Class == "" && s.State == urlstate.OK && !s.listing:
		return "It has no text, and so no class."
	case s.Class == "":
		return ""
	case s.Duplicate != "":
		kind := "an exact copy"
		if s.Duplicate == "near" {
			kind = fmt.Sprintf("a near copy (%s alike)", s.Likeness())
		}
		return fmt.Sprintf("It is %s of %s, the canonical in a class of %s. %s%s",
			kind, s.CanonicalURL, term.Count(s.class.Size, "page", "pages"), s.class.contest.whyNot(s.ID)+s.whereOwnLinesAre(), declared)
	case len(s.class.Copies) == 0:
		return "No other page has its content, so it is its own canonical." + s.MostLike.sentence() + declared
	}
	return "It is a canonical, with " + term.Count(s.class.Size-1, "copy", "copies") + ". " + s.class.Why + s.MostLike.sentence() + declared
}

// whereOwnLinesAre tells of a copy's variant, if it has one.
func (s *explainer) whereOwnLinesAre() string {
	lines := term.Count(strings.Count(s.Variant, "\n")+1, "line", "lines")
	switch {
	case s.Variant == "":
		return ""
	case s.variantURL == s.URL:
		return " It has " + lines + " that the canonical lacks, which search and exports keep as its variant."
	}
	return " It has " + lines + " that the canonical lacks, which search and exports keep under " + s.variantURL + ", a copy with the same text."
}

func (s *explainer) whyChanges(now time.Time) string {
	if s.Changes == 0 {
		return ""
	}
	times := term.Number(s.Changes) + " times, last"
	if s.Changes == 1 {
		times = "once,"
	}
	text := fmt.Sprintf("It has changed %s %s.", times, s.LastChanged.Relative(now))
	if s.Duplicate != "" || s.NoIndex {
		text += " It is not among the documents, so its changes are in the view fetches, and not in changes."
	}
	return text
}

func (s *explainer) whyLayer() string {
	var why string
	switch {
	case s.NextFetch.IsZero() && s.Pin == "":
		return ""
	case s.Pin != "":
		why = "It is pinned there by the pattern " + s.Pin + " (layers.pins)."
	case s.pinned:
		why = "It is pinned there because a pinned page redirects to it (layers.pins)."
	case s.Duplicate != "":
		why = "Copies are rechecked rarely."
	case s.State == urlstate.Redirect && s.isAlias:
		why = "Permanent redirects are rechecked rarely."
	case s.State != urlstate.Queued && s.State != urlstate.OK && s.State != urlstate.Redirect:
		why = "Pages that could not be read are rechecked rarely."
	default:
		why = s.whyInterval()
	}
	return fmt.Sprintf("It is in %s, where a page waits at most %s. %s", s.Layer, Duration(s.settings.Layers.Policy().Interval(s.Layer)), why)
}

// whyInterval says what sets the interval of a page whose layer is not fixed.
func (s *explainer) whyInterval() string {
	var text string
	switch { // s.Fetches would count the visits that failed, which show nothing
	case s.ChangeInterval > 0:
		text = fmt.Sprintf("It is estimated to change every %s.", s.ChangeInterval)
	case len(s.history) > 0:
		text = "It was unchanged each time that it was read again, so its waits grow."
	default:
		text = "It has not been read twice yet, so how often it changes is still a guess."
	}
	const notably = 1.5
	switch {
	case s.listing && s.Layer == scheduler.Daily:
		text += " A site's sitemaps and feeds are kept at least daily."
	case s.Rank > notably:
		text += " Its high rank shortens the wait."
	case s.Rank > 0 && s.Rank < 1/notably:
		text += " Its low rank lengthens the wait."
	}
	if s.settings.Layers.Budget > 0 {
		text += fmt.Sprintf(" It shares a budget of %s refetches a day.", Rate(s.settings.Layers.Budget))
	}
	return text
}

func (s *explainer) whyDue(now time.Time) string {
	var text string
	switch {
	case s.queued:
		text = "It is due now."
	case s.NextFetch.IsZero():
		return "It is not scheduled."
	case s.recheck == urlstate.RecheckLastmod:
		text = "It is due now, because a sitemap or feed says that it has changed."
	case s.recheck != urlstate.RecheckNone:
		text = "It is due now, for a recheck: after --refresh, being given as a seed again, an outage or a change in robots.txt."
	case s.NextFetch.After(now):
		text = fmt.Sprintf("It is due %s, at %s UTC.", s.NextFetch.Relative(now), s.NextFetch.Format(time.DateTime))
	default:
		text = "It came due " + s.NextFetch.Relative(now) + "."
	}
	lateness := now.Sub(s.visited.Time) - s.settings.Layers.Policy().Interval(s.Layer)
	if !s.queued && !s.visited.IsZero() && lateness > 0 {
		text += fmt.Sprintf(" That makes it %s late for its layer.", Duration(lateness))
	}
	if s.failures > 0 {
		text += fmt.Sprintf(" After %s in a row, it is retried at growing intervals.", term.Count(s.failures, "failure", "failures"))
	}
	if s.pausedUntil.After(now) {
		text += " Its host asked for a pause, which ends " + s.pausedUntil.Relative(now) + "."
	}
	return text
}
