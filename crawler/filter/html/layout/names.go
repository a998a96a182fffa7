package layout

import (
	"bytes"
	"iter"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/lex"
)

// Words yields the lower-case words of a name such as "post-shareBar". Each is
// valid until the next, and cut to the capacity of buf.
func Words(name, buf []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		word := buf[:0]
		for i, c := range name {
			if !lex.IsLetter(c) {
				continue
			}
			if len(word) < cap(word) {
				word = append(word, lex.Lower(c))
			}
			if i+1 == len(name) || !lex.IsLetter(name[i+1]) || c >= 'a' && name[i+1] < 'a' {
				if !yield(word) {
					return
				}
				word = word[:0]
			}
		}
	}
}

// roleOfNames reads a class or id attribute.
func roleOfNames(names []byte) (all Role) {
	for name := range bytes.FieldsSeq(names) {
		all |= roleOfWholeName(name) | roleOfWords(name)
	}
	if all&Callout != 0 && all&Promotion != 0 {
		all &^= Callout
	}
	return all
}

func roleOfWords(name []byte) (all Role) {
	if bytes.ContainsAny(name, "(.:[") {
		return 0 // It is an API's identifier or a utility class.
	}
	var buf [16]byte
	for word := range Words(name, buf[:]) {
		role := roleOfWord(word)
		if role == negation {
			break
		}
		all |= role
	}
	return all
}

// roleOfWholeName knows the names whose words alone would mislead, most of them
// from widespread themes and generators of documentation.
func roleOfWholeName(name []byte) Role {
	switch string(name) {
	case "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "show-for-sr", "headerlink", "hash-link",
		"header-anchor", "anchorjs-link", "doc-anchor", "sl-anchor-link", "mw-editsection", "srclink", "viewcode-link", "test-arrow",
		"out-of-band", "hideme", "notable-traits", "MathJax_Preview", "copybtn", "mw-jump-link", "skip-link", "clipboard-copy", "ttc":
		return unseen
	case "navheader", "navfooter", "docnav", "titlearea", "navpath":
		return Boilerplate
	case "hidden", "hide", "d-none", "is-hidden", "invisible":
		return Cloaked
	case "comment-list", "comment-area", "comment-section", "comment-thread", "comment-form", "comment-body":
		return Comments
	case "note", "warning", "tip", "important", "caution", "danger", "hint", "alert", "notice", "notecard", "markdown-alert",
		"custom-block", "starlight-aside", "admonitionblock":
		return Note | Callout
	case "tab-pane", "tab-panel", "tabs-panel", "tabs__panel", "tabbed-block", "tabpanel", "sphinx-tabs-panel", "sd-tab-content":
		return Folded | Panel
	case "tabbed-labels", "tabbed-set", "sd-tab-set", "tabs", "nav-tabs", "tab-list":
		return tabList
	case "linenos", "lineno", "linenodiv", "line-number", "line-numbers", "line-numbers-rows", "line-numbers-wrapper", "linenumber",
		"src-line-numbers", "gutter", "rouge-gutter", "ln", "lnt", "lntd", "blob-num", "hljs-ln-numbers", "line-num", "code-line-number":
		return lineNumbers
	case "lang", "language", "code-lang", "code-language", "language-name":
		return languageName
	case "mw-parser-output":
		return ArticleBody
	case "fragment":
		return fragment
	case "line", "code-line", "token-line", "ec-line", "cm-line":
		return codeLine
	case "math", "katex", "katex-display", "arithmatex", "mwe-math-element", "MathJax", "MathJax_Display", "MathJax_SVG",
		"MathJax_CHTML", "latex", "tex":
		return formula
	case "timeago", "time-ago", "relative-time", "relativetime", "relative-date", "js-relative-time", "reltime":
		return timed
	case "line-through", "strikethrough", "strike":
		return struck
	case "item-decl", "code-header", "sig", "member-signature", "type-signature", "memproto":
		return Declaration
	case "summary-table":
		return table
	case "sold-out", "out-of-stock", "in-stock":
		return Stock
	case "read-more-content", "more-text", "full-text", "full-description":
		return Folded
	case "w-dropdown-toggle":
		return dropdown | Disclosure
	case "w-dropdown-list":
		return dropdown | Folded | Unfolded
	default:
		return 0
	}
}

func roleOfWord(word []byte) Role {
	switch string(word) {
	case "footer", "cookie", "cookies", "consent", "gdpr", "breadcrumb", "breadcrumbs", "copyright", "colophon":
		return Boilerplate
	case "nav", "navbar", "navigation", "menu", "menubar", "submenu", "toolbar", "masthead", "topbar", "pager", "pagination":
		return Menu
	case "ad", "ads", "advert", "advertisement", "advertising", "sponsor", "sponsored", "promo",
		"related", "recommended", "recommendations", "trending", "popular", "newsletter", "subscribe", "subscription", "signup",
		"login", "modal", "popup", "tooltip", "bio", "disclaimer", "nocontent", "noprint":
		return Promotion | Pitch
	case "share", "sharing", "sharedaddy", "social", "overlay", "tags", "clock", "ticker", "skip":
		return Promotion
	case "sidebar", "aside", "rail", "sphinxsidebar":
		return Sidebar
	case "comment":
		return Comment
	case "comments", "commentlist", "disqus", "respond":
		return Comments
	case "replies":
		return Comments | Replies
	case "credit", "credits", "permalink":
		return Credit
	case "caption":
		return Caption
	case "content", "contents", "article", "entry", "post", "story", "main", "body", "text":
		return Content
	case "note", "footnote", "footnotes", "warning", "tip":
		return Note
	case "admonition", "callout":
		return Note | Callout
	case "section", "sect", "refsect", "chapter":
		return Section
	case "title", "headline":
		return Title
	case "toc", "toctree":
		return Contents
	case "answer":
		return Answer | Folded
	case "accordion", "collapse", "collapsible", "spoiler", "faq", "faqs", "tab", "tabs", "expandable", "toggle":
		return Folded
	case "banner":
		return Promotion | Pitch | Banner
	case "incident", "incidents", "outage":
		return Incident
	case "status", "maintenance", "alert":
		return Status
	case "price", "prices":
		return Price
	case "stock", "availability", "soldout", "inventory":
		return Stock
	case "sku":
		return ProductNumber
	case "cart", "basket", "buy", "purchase", "addtocart", "atc":
		return Purchase
	case "card", "tile", "product", "teaser":
		return Card
	case "byline", "author", "date", "meta":
		return Byline
	case "icon", "fa", "glyphicon", "bi", "octicon", "icons":
		return icon
	case "has", "with", "without", "no", "not", "is", "tag", "category":
		return negation
	default:
		return 0
	}
}
