package filter

import (
	"bytes"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/internal/filter/lex"
)

// A role is a set of things that an element's tag and attributes say about it.
type role uint16

const (
	roleBoilerplate role = 1 << iota // navigation, footers, dialogs, controls
	roleMenu                         // named like navigation, which a restaurant's menu is too
	rolePromotion                    // named like an advert, a share bar or a teaser
	roleSidebar                      // named like a sidebar, which books also have within their text
	roleComments                     // readers' comments
	roleAside                        // a caption or a hint for screen readers, which may also be inline
	roleHidden                       // not displayed

	roleComment  // named "comment", which the descriptions in API references are too
	roleContent  // named like content
	roleMain     // declared to be the main content
	roleBody     // declared to be an article's body
	roleNote     // a footnote or an admonition
	roleSection  // a part of a document
	roleContents // a table of contents
	roleTitle    // named like a heading
	roleModifier // a word such as "has", after which a name describes something else

	roleNotContent = roleBoilerplate | roleMenu | rolePromotion | roleSidebar | roleComments | roleAside
)

func roleOfTag(tag atom.Atom) role {
	switch tag {
	case atom.Nav, atom.Aside, atom.Footer, atom.Dialog, atom.Menu, atom.Search, atom.Button, atom.Select:
		return roleBoilerplate
	case atom.Form, atom.Header:
		return rolePromotion
	case atom.Figcaption:
		return roleAside
	case atom.Noscript, atom.Noframes, atom.Template, atom.Datalist, atom.Svg, atom.Audio, atom.Video, atom.Canvas, atom.Rp, atom.Annotation:
		return roleHidden
	case atom.Main:
		return roleMain
	case atom.Article:
		return roleContent
	case atom.Section:
		return roleSection
	default:
		return 0
	}
}

func roleOfARIA(value []byte) role {
	switch string(value) {
	case "navigation", "banner", "contentinfo", "complementary", "dialog", "alertdialog", "search", "menu",
		"menubar", "toolbar", "tablist", "tooltip", "timer":
		return roleBoilerplate
	case "main":
		return roleMain
	case "article":
		return roleContent
	case "note", "doc-footnote", "doc-endnotes":
		return roleNote
	default:
		return 0
	}
}

func roleOfStyle(style []byte) role {
	for declaration := range bytes.SplitSeq(style, []byte(";")) {
		property, value, _ := bytes.Cut(declaration, []byte(":"))
		value, _, _ = bytes.Cut(value, []byte("!"))
		if lex.EqualFold(bytes.TrimSpace(property), "display") && lex.EqualFold(bytes.TrimSpace(value), "none") {
			return roleHidden
		}
	}
	return 0
}

// roleOfNames reads a class or id attribute.
func roleOfNames(names []byte) role {
	var all role
	for name := range bytes.FieldsSeq(names) {
		all |= roleOfName(name)
	}
	return all
}

// roleOfName reads the words of a name such as "post-shareBar".
func roleOfName(name []byte) role {
	switch string(name) {
	case "sr-only", "visually-hidden", "screen-reader-text":
		return roleAside
	case "comment-list", "comment-area", "comment-section", "comment-thread", "comment-form", "comment-body":
		return roleComments
	}
	var (
		all  role
		buf  [16]byte
		word = buf[:0]
	)
	for i, c := range name {
		if !lex.IsLetter(c) {
			if c == '(' || c == '.' || c == ':' || c == '[' {
				return 0 // an API's identifier or a utility class
			}
			continue
		}
		if len(word) < len(buf) {
			word = append(word, lex.Lower(c))
		}
		if i+1 == len(name) || !lex.IsLetter(name[i+1]) || c >= 'a' && name[i+1] < 'a' {
			meaning := roleOfWord(word)
			if meaning == roleModifier {
				break
			}
			all, word = all|meaning, buf[:0]
		}
	}
	return all
}

func roleOfWord(word []byte) role {
	switch string(word) {
	case "footer", "cookie", "cookies", "consent", "gdpr", "breadcrumb", "breadcrumbs", "copyright", "colophon":
		return roleBoilerplate
	case "nav", "navbar", "navigation", "menu", "menubar", "submenu", "toolbar", "masthead", "topbar", "pager", "pagination",
		"navheader", "navfooter":
		return roleMenu
	case "ad", "ads", "advert", "advertisement", "advertising", "sponsor", "sponsored", "promo", "banner",
		"share", "sharing", "sharedaddy", "social", "related", "recommended", "recommendations", "trending", "popular",
		"newsletter", "subscribe", "subscription", "signup", "login", "modal", "popup", "overlay", "tooltip",
		"tags", "bio", "disclaimer", "clock", "ticker", "skip", "nocontent", "noprint":
		return rolePromotion
	case "sidebar", "aside", "rail":
		return roleSidebar
	case "comment":
		return roleComment
	case "comments", "commentlist", "disqus", "respond", "replies":
		return roleComments
	case "caption", "credit", "credits", "headerlink", "permalink", "editsection", "visuallyhidden":
		return roleAside
	case "content", "contents", "article", "entry", "post", "story", "main", "body", "text":
		return roleContent
	case "note", "footnote", "footnotes", "admonition", "warning", "tip", "callout":
		return roleNote
	case "section", "sect", "refsect", "chapter":
		return roleSection
	case "title", "headline":
		return roleTitle
	case "toc":
		return roleContents
	case "has", "with", "without", "no", "not", "is", "tag", "category":
		return roleModifier
	default:
		return 0
	}
}
