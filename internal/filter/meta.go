package filter

import (
	"bytes"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/filter/lex"
)

// attr returns the decoded, trimmed value of an attribute of the current tag.
func (s *scanner) attr(name string) string {
	value, _ := s.lexer.Attr(name)
	s.decoded = lex.AppendValue(s.decoded[:0], value)
	return string(bytes.Trim(s.decoded, whiteSpace))
}

func (s *scanner) noteLinkTag() {
	rel, _ := s.lexer.Attr("rel")
	switch {
	case hasToken(rel, "canonical"):
		if s.page.Canonical == "" {
			s.page.Canonical = s.attr("href")
		}
	case hasToken(rel, "sitemap") || hasToken(rel, "alternate") && isFeedType(s.attr("type")):
		if href := s.attr("href"); href != "" && len(s.page.Feeds) < maxFeeds {
			s.page.Feeds = append(s.page.Feeds, href)
		}
	}
}

func isFeedType(contentType string) bool {
	media := mediaType(contentType)
	return media == "application/rss+xml" || media == "application/atom+xml"
}

func (s *scanner) noteMetaTag() {
	if equiv, _ := s.lexer.Attr("http-equiv"); lex.EqualFold(bytes.TrimSpace(equiv), "refresh") {
		if !s.inside.noscript && s.page.Refresh == "" {
			s.page.Refresh = instantRefreshTarget(s.attr("content"))
		}
		return
	}
	// Any name could be a crawler's, so it is the content that tells.
	name, _ := s.lexer.Attr("name")
	if lex.EqualFold(name, "keywords") || lex.EqualFold(name, "description") {
		return
	}
	content, _ := s.lexer.Attr("content")
	forbids := hasToken(content, "noindex") || hasToken(content, "nofollow") || hasToken(content, "none")
	if (lex.EqualFold(name, "robots") || forbids && len(name) > 0) && len(s.page.Robots) < maxRobotsMetas {
		s.page.Robots = append(s.page.Robots, RobotsMeta{Name: s.attr("name"), Content: s.attr("content")})
	}
}

// instantRefreshTarget parses "0; url=target" as the HTML standard does. It
// returns "" if there is a delay of a second or more, or no target.
func instantRefreshTarget(content string) string {
	rest := strings.TrimLeft(content, "0123456789.")
	delay := content[:len(content)-len(rest)]
	seconds, _, _ := strings.Cut(delay, ".")
	if delay == "" || strings.Trim(seconds, "0") != "" || strings.IndexAny(rest, ";,"+whiteSpace) != 0 {
		return ""
	}
	rest = strings.TrimLeft(rest, ";,"+whiteSpace)
	if key, value, found := strings.Cut(rest, "="); found && strings.EqualFold(strings.TrimSpace(key), "url") {
		rest = strings.TrimLeft(value, whiteSpace)
	}
	if rest != "" && (rest[0] == '"' || rest[0] == '\'') {
		rest, _, _ = strings.Cut(rest[1:], rest[:1])
	}
	return strings.Trim(rest, whiteSpace)
}
