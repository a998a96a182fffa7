package appshell

import (
	"bytes"
	"regexp"
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/internal/filter/dom"
)

// maxNoticeBytes is the longest text that is read as a notice about scripts or loading.
const maxNoticeBytes = 200

var (
	loadingNotice = regexp.MustCompile(`(?i)^(loading|please wait|one moment|redirecting|initiali[sz]ing|lädt|wird geladen|laden|chargement|cargando|carregando|caricamento|ładowanie|загрузка|加载中|正在加载|載入中|読み込み中|로딩 ?중)( [\pL ]{1,30}(\.\.\.|…)|[ .…!]*)$`)
	scriptsNotice = regexp.MustCompile(`(?i)(enable|activ|aktiv|turn on|requires?|needs?|without|有効|启用).{0,40}javascript|javascript.{0,40}(enable|activ|aktiv|required|disabled|有効)`)
	loadingImage  = regexp.MustCompile(`(?i)spinner|loading|loader|splash|logo`)
)

// content counts what a page shows.
type content struct {
	prose, linkText int // bytes
	media           int // images, frames and fields
}

// survey is what a walk finds outside a page's menus, header and footer.
type survey struct {
	content
	// slots names the first empty element of each kind.
	slots [slotKinds]string

	isLoading, asksForScripts, hasTemplate bool

	text []byte // a buffer
}

// walk stops once the page has shown enough text, which most do very soon.
func (s *survey) walk(parent dom.Node, inLink bool) {
	for n := range parent.Children() {
		switch {
		case s.prose >= enoughText:
			return
		case n.IsText():
			s.addText(n, inLink)
		case n.Tag() == atom.Noscript:
			s.asksForScripts = s.asksForScripts || scriptsNotice.MatchString(n.Text())
		case isMedia(n):
			s.media++
		case !isSkipped(n):
			s.addElement(n, inLink)
		}
	}
}

func (s *survey) addElement(e dom.Node, inLink bool) {
	s.hasTemplate = s.hasTemplate || e.Has("v-cloak") || e.Has("ng-cloak") || e.Has("v-for") || e.Has("ng-repeat")
	before := s.content
	s.walk(e, inLink || e.Tag() == atom.A)
	if s.content != before {
		return
	}
	if kind := slotOf(e); kind != noSlot && s.slots[kind] == "" {
		s.slots[kind] = describe(e)
	}
}

func (s *survey) addText(n dom.Node, inLink bool) {
	s.text = n.AppendText(s.text[:0])
	text := bytes.TrimSpace(s.text)
	mayBeNotice := len(text) <= maxNoticeBytes && s.prose < littleText
	switch {
	case len(text) == 0:
	case inLink:
		s.linkText += len(text)
	case mayBeNotice && len(text) < 60 && loadingNotice.Match(text):
		s.isLoading = true
	case mayBeNotice && bytes.Contains(text, []byte("cript")) && scriptsNotice.Match(text):
		s.asksForScripts = true
	default:
		s.prose += len(text)
	}
}

func isMedia(e dom.Node) bool {
	switch e.Tag() {
	case atom.Img:
		return !loadingImage.Match(e.Raw("src")) && !loadingImage.Match(e.Raw("class"))
	case atom.Input:
		return string(e.Raw("type")) != "hidden"
	case atom.Iframe:
		return string(e.Raw("width")) != "0" && !e.Has("hidden")
	case atom.Frame, atom.Video, atom.Audio, atom.Object, atom.Embed:
		return true
	default:
		return false
	}
}

// isSkipped reports whether an element is unseen, is the headline, or is the same on all of a site's pages.
func isSkipped(e dom.Node) bool {
	switch e.Tag() {
	case atom.Head, atom.Title, atom.Script, atom.Style, atom.Template, atom.Svg, atom.H1, atom.Nav, atom.Aside, atom.Dialog:
		return true
	case atom.Header, atom.Footer:
		return !e.Within(atom.Main) && !e.Within(atom.Article)
	case atom.Div, atom.Ul, atom.Section:
		return hasWord(e.Raw("role"), "navigation", "banner", "contentinfo", "complementary", "dialog") ||
			namesBoilerplate(e.Raw("id")) || namesBoilerplate(e.Raw("class"))
	default:
		return false
	}
}

func namesBoilerplate(names []byte) bool {
	return hasWord(names, "nav", "navbar", "navigation", "header", "site-header", "footer", "site-footer", "sidebar", "cookie-banner", "cookie-consent")
}

func hasWord(list []byte, words ...string) bool {
	for word := range bytes.FieldsSeq(list) {
		if slices.Contains(words, string(word)) {
			return true
		}
	}
	return false
}
