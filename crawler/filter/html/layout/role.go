package layout

import "golang.org/x/net/html/atom"

// A Role is a set of things that an element's tag and attributes say about it.
// Those that come from names are only hints: a restaurant's "menu" is content.
type Role uint64

// The roles of what usually surrounds the content.
const (
	Boilerplate Role = 1 << iota // navigation, footers, dialogs, cookie notices
	Menu                         // named like navigation
	Promotion                    // named like an advert, a share bar or a teaser
	Sidebar                      // named like a sidebar, which books also have within their text
	Comments                     // readers' comments
	Form                         // may be a search box, or may wrap a product or the whole page
	Header                       // of the site, or of an article
	Control                      // a button or a list of options
	Pitch                        // a Promotion that has sentences of its own, as an advert does and a share bar does not
	Credit                       // a photographer's name or the like

	// The roles of the content and its parts.

	Content     // named like content
	Main        // declared to be the main content
	ArticleBody // declared to be an article's body
	Section     // a part of a document
	Contents    // a table of contents
	Title       // named like a heading
	Comment     // named "comment", which the descriptions in API references are too
	Answer      // an answer to a question
	Replies     // the replies to a post or to a comment
	Note        // a footnote, or named like a note
	Callout     // an admonition, such as a warning
	Caption     // the caption of a figure
	Status      // named like the state of something
	Alert       // declared to be an urgent message
	Incident    // named like the report of an outage
	Banner
	Price
	Stock // says whether a product is available
	ProductNumber
	Purchase // a form or button for buying
	Card     // one item of a listing
	Byline
	Field       // the text in a form's field
	Code        // a block of code
	Declaration // the signature of a function or type
	Folded      // named like, or within, something that a click unfolds
	Panel       // what a tab shows
	Unfolded    // a details element, or a hidden answer that is read all the same
	Disclosure  // what is clicked to unfold something
	Tab
	Label // the title of a callout or a tab's panel

	Cloaked // hidden by a class or from screen readers, which may hold only on some screens
	Moved   // a tab whose text was repeated above its panel, and is never content here

	hidden       // not displayed until a script says so
	unseen       // never read by a sighted visitor
	tabList      // holds labels that are tabs
	lineNumbers  // may be the gutter of a code block
	languageName // may name the language of a code block
	fragment     // may be a block of code
	codeLine     // may be one line of a code block
	formula      // may hold a formula
	timed        // a point in time, such as "3 hours ago"
	counter      // of views
	table        // These four are for tables that are made of other elements.
	row
	cell
	headerCell
	dropdown // a part of what Webflow makes both menus and folded answers of
	struck
	icon
	disabled // may be a choice that cannot be made
	negation // a word such as "has", after which a name describes something else

	// Surroundings are the roles that speak against being content.
	Surroundings = Boilerplate | Menu | Promotion | Sidebar | Comments | Form | Header | Control | Credit
)

// rolesByMeaning gives the words by which the lexicon's table of frameworks names roles.
func rolesByMeaning() map[string]Role {
	return map[string]Role{
		"answer": Answer, "article-body": ArticleBody, "banner": Banner, "boilerplate": Boilerplate, "byline": Byline,
		"callout": Callout, "caption": Caption, "card": Card, "cloaked": Cloaked, "code-line": codeLine, "comment": Comment,
		"comments": Comments, "content": Content, "contents": Contents, "counter": counter, "credit": Credit, "declaration": Declaration,
		"disabled": disabled, "disclosure": Disclosure, "dropdown": dropdown, "folded": Folded, "formula": formula, "fragment": fragment,
		"icon": icon, "incident": Incident, "language-name": languageName, "line-numbers": lineNumbers, "menu": Menu,
		"negation": negation, "note": Note, "panel": Panel, "pitch": Pitch, "price": Price, "product-number": ProductNumber,
		"promotion": Promotion, "purchase": Purchase, "replies": Replies, "section": Section, "sidebar": Sidebar,
		"status": Status, "stock": Stock, "struck": struck, "tab": Tab, "tab-list": tabList, "table": table, "time": timed,
		"title": Title, "unfolded": Unfolded, "unseen": unseen,
	}
}

func roleOfTag(tag atom.Atom) Role {
	switch tag {
	case atom.Nav, atom.Aside, atom.Footer, atom.Dialog, atom.Menu, atom.Search:
		return Boilerplate
	case atom.Button, atom.Select:
		return Control
	case atom.Form:
		return Form
	case atom.Header:
		return Header
	case atom.Figcaption:
		return Caption
	case atom.Noscript, atom.Noframes:
		return hidden
	case atom.Template, atom.Datalist, atom.Svg, atom.Audio, atom.Video, atom.Canvas, atom.Rp, atom.Rt, atom.Rtc,
		atom.Style, atom.Title, atom.Iframe, atom.Noembed:
		return unseen
	case atom.Main:
		return Main
	case atom.Article:
		return Content
	case atom.Section:
		return Section
	case atom.Details:
		return Folded | Unfolded
	case atom.Summary:
		return Disclosure
	case atom.Textarea:
		return Field
	case atom.S, atom.Del, atom.Strike:
		return struck
	default:
		return 0
	}
}

func roleOfARIA(value []byte) Role {
	switch string(value) {
	case "navigation", "banner", "contentinfo", "complementary", "dialog", "alertdialog", "search", "menu",
		"menubar", "toolbar", "tooltip", "timer":
		return Boilerplate
	case "main":
		return Main
	case "article":
		return Content
	case "doc-footnote", "doc-endnotes":
		return Note
	case "note", "doc-tip", "doc-notice":
		return Note | Callout
	case "alert":
		return Status | Alert
	case "status":
		return Status
	case "tab":
		return Tab
	case "tablist":
		return tabList
	case "tabpanel":
		return Folded | Panel
	case "table", "grid":
		return table
	case "row":
		return row
	case "cell", "gridcell":
		return cell
	case "columnheader", "rowheader":
		return cell | headerCell
	case "img":
		return icon
	default:
		return 0
	}
}

// roleOfProperty reads the name of a schema.org property.
func roleOfProperty(name []byte) Role {
	switch string(name) {
	case "articleBody":
		return ArticleBody
	case "price", "offers":
		return Price
	case "sku", "mpn", "gtin", "gtin13", "isbn":
		return ProductNumber
	case "availability":
		return Stock
	case "acceptedAnswer", "suggestedAnswer", "suggestedAnswer acceptedAnswer", "acceptedAnswer suggestedAnswer":
		return Answer
	case "author", "datePublished":
		return Byline
	case "description", "text":
		return Content
	default:
		return 0
	}
}
