package scope

import (
	"strings"
	"unicode"

	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// IsCommentFeed reports whether the feed that a page declares under a title
// lists comments. The URL of WordPress's feed for one post does not tell.
func IsCommentFeed(u, title string) bool {
	if isCommentFeedURL(u) {
		return true
	}
	// Only the last part names the feed, as in "The Site » A Post Comments Feed".
	parts := strings.Split(strings.ToLower(title), "»")
	title = parts[len(parts)-1]
	for word := range strings.FieldsFuncSeq(title, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if isOneOf(word, "comments", "kommentar", "kommentare", "kommentaren", "kommentarer", "kommentarsflöde", "commentaires",
			"comentarios", "comentários", "commenti", "reacties", "komentarzy", "komentarzami", "komentářů", "yorum", "комментариев") {
			return true
		}
	}
	return strings.Contains(title, "评论") || strings.Contains(title, "コメント") || strings.Contains(title, "댓글")
}

// isCommentFeedURL knows the addresses of WordPress and Blogger.
func isCommentFeedURL(u string) bool {
	path := strings.TrimSuffix(weburl.Path(u), "/")
	for _, ending := range [...]string{"/comments/feed", "/comments/feed/atom", "/comments/default"} {
		if strings.HasSuffix(path, ending) {
			return true
		}
	}
	for name, value := range weburl.Params(u) {
		if name != "feed" {
			continue
		}
		isOfOnePost := hasParam(u, "p") || hasParam(u, "page_id")
		if isOfOnePost || strings.HasPrefix(value, "comments-") {
			return true
		}
	}
	return false
}
