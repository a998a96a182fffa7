// Package appshell recognises pages that show little or nothing until their
// scripts have run: an empty root, or a menu and a footer around an empty middle.
//
// A wrong yes costs a rendering, and a wrong no costs the page's text. So the
// less a page has to say for itself, the weaker the sign that is enough.
package appshell

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
)

const (
	// enoughText is the bytes of prose, outside menus and links, with which a page is never a shell.
	enoughText = 1000
	// littleText is about two sentences.
	littleText = 200
)

var (
	rootID   = regexp.MustCompile(`(?i)^(_*(root|app|next|nuxt|gatsby|svelte|application|spa|redoc|swagger-ui)|.*[-_]app|(app|react|vue|ember)[-_]?(root|container|mount)?)$`)
	redirect = regexp.MustCompile(`\blocation(\.href)?\s*=[^=]|\blocation\.(replace|assign)\(`)
)

// Signs is what a page shows of being a shell.
type Signs struct {
	// Why says what shows that the page needs its scripts. It is empty if nothing does.
	Why string
	// Empty says that the page has nothing besides its menus, its headline and signs of loading.
	Empty bool
	// Unfilled says that it has an application's empty root, or says that it is loading.
	Unfilled bool
}

// Inspect looks for the signs in a page.
func Inspect(tree *dom.Tree) Signs {
	var s survey
	s.walk(tree.Root(), false)
	if s.prose >= enoughText {
		return Signs{}
	}
	slots := slotsAmong(s.empty)
	signs := Signs{Empty: s.content == content{}, Unfilled: slots[rootSlot] != "" || s.isLoading}
	if runs, redirects := scriptsOf(tree); runs {
		signs.Why = s.why(slots, signs.Empty, redirects)
	}
	return signs
}

func (s *survey) why(slots [slotKinds]string, empty, redirects bool) string {
	littleProse, littleAtAll := s.prose < littleText, s.prose+s.linkText < littleText
	switch {
	case slots[rootSlot] != "":
		return fmt.Sprintf("its %s is empty without JavaScript", slots[rootSlot])
	case empty:
		return "it is empty without JavaScript"
	case s.hasTemplate:
		return "it shows a template that a script fills in"
	case littleProse && slots[contentSlot] != "":
		return fmt.Sprintf("it has little text, and its %s is empty without JavaScript", slots[contentSlot])
	case littleProse && s.isLoading:
		return "it has little text, and says that it is loading"
	case littleProse && s.asksForScripts():
		return "it has little text, and asks for JavaScript"
	case littleAtAll && slots[otherSlot] != "":
		return fmt.Sprintf("it has little text, and its %s is empty without JavaScript", slots[otherSlot])
	case littleAtAll && redirects:
		return "it has little text, and a script that may go to another address"
	}
	return ""
}

// scriptsOf reports whether a page has a script that runs, and a brief one that sets its address.
func scriptsOf(tree *dom.Tree) (runs, redirects bool) {
	const briefScript = 500
	for e := range tree.Find(atom.Script) {
		if kind := strings.ToLower(e.Attr("type")); kind == "" || strings.HasSuffix(kind, "module") || strings.HasSuffix(kind, "script") {
			runs = true
			for source := range e.Children() {
				code := source.Source()
				redirects = redirects || len(code) <= briefScript && bytes.Contains(code, []byte("location")) && redirect.Match(code)
			}
		}
	}
	return runs, redirects
}

// slotKind says how surely an empty element is the place of a page's content.
type slotKind uint8

const (
	noSlot      slotKind = iota
	otherSlot            // a script could find it
	contentSlot          // its id is one that content has
	rootSlot             // frameworks put an application there
	slotKinds
)

// slotsAmong names the first empty element of each kind.
func slotsAmong(empty []dom.Node) (slots [slotKinds]string) {
	for _, e := range empty {
		if kind := slotOf(e); kind != noSlot && slots[kind] == "" {
			slots[kind] = describe(e)
		}
	}
	return slots
}

func maybeSlot(e dom.Node) bool {
	switch e.Tag() {
	case 0, atom.Main, atom.Div, atom.Section, atom.Article, atom.Ul, atom.Ol, atom.Table, atom.Tbody:
		return true
	default:
		return false
	}
}

func slotOf(e dom.Node) slotKind {
	name, id := e.Source(), e.Raw("id")
	switch e.Tag() {
	case atom.Main:
		return rootSlot
	case 0:
		if rootID.Match(name) || bytes.HasSuffix(name, []byte("-root")) || e.Is("router-outlet") || e.Is("router-view") {
			return rootSlot
		}
		return otherSlot
	default:
	}
	switch {
	case string(e.Raw("role")) == "main" || e.Has("ng-view") || e.Has("ui-view") || len(id) > 0 && rootID.Match(id):
		return rootSlot
	case e.Tag() == atom.Article || e.Tag() == atom.Tbody || e.Has("hx-get") ||
		containsAny(id, "main", "content", "view", "outlet", "page", "mount", "article", "post", "product", "result", "list", "items"):
		return contentSlot
	case len(id) > 0 || hasWord(e.Raw("class"), "content", "main", "app", "spinner", "skeleton", "loader", "loading"):
		return otherSlot
	}
	return noSlot
}

// describe names an element as a CSS selector would.
func describe(e dom.Node) string {
	name := strings.ToLower(string(e.Source()))
	if id := e.Attr("id"); id != "" {
		name += "#" + id
	}
	return fmt.Sprintf("<%.60s>", strings.ToValidUTF8(name, ""))
}
