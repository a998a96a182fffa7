package render

import (
	"fmt"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// Why returns the reason for rendering a URL under a rule, or "" if it is not
// rendered. The sign is what shows that the page as served needs its scripts, if anything does.
func Why(url string, rule config.RenderRule, sign string) string {
	switch {
	case rule.Mode == config.RenderOff:
		return ""
	case rule.Mode == config.RenderAuto:
		return Need(url, sign)
	case rule.Match != nil:
		return fmt.Sprintf("it matches %q in render.pages", rule.Match)
	}
	return "render.mode is always"
}

// Need returns why a page cannot be read without its scripts, or "" if it can.
func Need(url, sign string) string {
	_, route := weburl.CutRoute(url)
	if route != "" {
		return "its address has a hash route"
	}
	return sign
}

// Expected reports whether a URL is likely to be rendered, before it is fetched.
func Expected(url string, rule config.RenderRule, stored visit.StoredRendering) bool {
	byRule := Why(url, rule, "") != "" && !stored.OtherType
	byExperience := rule.Mode == config.RenderAuto && (stored.Rendered || stored.Shell)
	return byRule || byExperience
}

// SamePage reports whether two URLs differ at most in their queries or those of
// their hash routes, as they do when an application notes its state in its address.
func SamePage(a, b string) bool {
	return weburl.Path(a) == weburl.Path(b) && weburl.Path(weburl.RouteAsPath(a)) == weburl.Path(weburl.RouteAsPath(b))
}
