package layout

import (
	"bytes"

	"github.com/zeebo/xxh3"
	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/lex"
)

// An element is one of the tree with what its attributes say. At no more
// than 32 bytes the compiler keeps it in registers, which the speed of the walk depends on.
type element struct {
	dom.Node
	role  Role
	class Class
}

// isWithinLine reports whether the element is inline, and so is all that it holds.
func (e element) isWithinLine() bool { return e.Layout() == dom.Inline && !e.HoldsBlocks() }

// A nameCache remembers what Names makes of attributes, as pages repeat their classes.
type nameCache [1024]struct {
	hash  uint64
	role  Role
	class Class
}

func (w *walker) lookUp(attribute []byte) (Role, Class) {
	hash := xxh3.Hash(attribute)
	known := &w.knownNames[hash%uint64(len(w.knownNames))]
	if known.hash != hash {
		const nonZero = 1
		first, _, _ := bytes.Cut(bytes.TrimSpace(attribute), []byte(" "))
		known.hash, known.role = hash, w.names.roleOf(attribute)
		known.class = Class{All: uint32(hash>>32) | nonZero, First: uint32(xxh3.Hash(first)) | nonZero}
	}
	return known.role, known.class
}

// maxButtonBytes is more than any label. A longer button was never closed, as <button/> is not, and holds the text after it.
const maxButtonBytes = 4 * SentenceBytes

// describe reads an element's attributes in one pass.
func (w *walker) describe(n dom.Node) element {
	e := element{Node: n, role: roleOfTag(n.Tag())}
	var id []byte
	for key, value := range n.Attributes() {
		if key[0] < 'a' {
			key = bytes.ToLower(key)
		}
		switch string(key) {
		case "class":
			if len(value) > 0 {
				role, class := w.lookUp(value)
				e.role, e.class = e.role|role, class
			}
		case "id":
			id = value
		case "action":
			const endBytes = 32
			e.role |= w.names.roleOfWords(value[max(len(value)-endBytes, 0):]) & Purchase
		default:
			e.role |= roleOfAttribute(key, value)
		}
	}
	if n.Tag() == atom.Button && textBytes(n) > maxButtonBytes {
		e.role &= hidden | unseen
	}
	if w.struck != nil && w.struck[n.Index()] {
		e.role |= struck
	}
	if w.inside.roles&Callout != 0 {
		e.role &^= Sidebar // The parts of a callout are named after it: "starlight-aside__content".
	}
	if dom.IsHeading(n.Tag()) {
		e.role &^= Menu | Sidebar // Themes name a heading after the bar that it must not scroll under.
	}
	if e.role&dropdown != 0 && !holdsMenu(n.Parent()) {
		e.role &^= Boilerplate | Menu
	} else if e.role&dropdown != 0 {
		e.role &^= Unfolded
	}
	if len(id) > 0 && e.role&Section == 0 && isNamedByTemplate(n.Tag()) {
		role, _ := w.lookUp(id)
		e.role |= role &^ (Callout | formula | struck | unseen)
	}
	return e
}

func roleOfAttribute(key, value []byte) Role {
	switch string(key) {
	case "role":
		return roleOfARIA(value)
	case "style":
		return roleOfStyle(value)
	case "itemprop":
		return roleOfProperty(value)
	case "hidden":
		return when(lex.EqualFold(value, "until-found"), Folded) | hidden
	case "aria-hidden":
		return when(string(value) == "true", Cloaked)
	case "disabled", "aria-disabled":
		return disabled
	case "aria-expanded":
		return Disclosure
	case "aria-haspopup":
		return when(string(value) != "false", Menu)
	case "data-toggle", "data-bs-toggle":
		return when(string(value) == "tab" || string(value) == "pill", Tab) | when(string(value) == "collapse", Disclosure)
	case "data-nosnippet", "data-line-number":
		return lineNumbers
	case "data-livestamp", "data-timeago", "data-time-ago":
		return timed
	case "datetime", "data-timestamp", "data-time":
		return when(len(value) >= len("2006-01-02"), timed)
	default:
		return 0
	}
}

func when(condition bool, role Role) Role {
	if condition {
		return role
	}
	return 0
}

// isNamedByTemplate excludes sections, headings and terms, whose ids repeat the
// author's words: "sharing-data".
func isNamedByTemplate(tag atom.Atom) bool {
	switch tag {
	case atom.Div, atom.Td, atom.Table, atom.Ul, atom.P, atom.Button, atom.Form:
		return true
	default:
		return false
	}
}

func roleOfStyle(style []byte) (role Role) {
	for declaration := range bytes.SplitSeq(style, []byte(";")) {
		property, value, _ := bytes.Cut(declaration, []byte(":"))
		property = bytes.TrimSpace(property)
		switch {
		case lex.EqualFold(property, "display"):
			value, _, _ = bytes.Cut(value, []byte("!"))
			role |= when(lex.EqualFold(bytes.TrimSpace(value), "none"), hidden)
		case lex.HasPrefixFold(property, textDecoration):
			role |= when(namesLineThrough(value), struck)
		}
	}
	return role
}
