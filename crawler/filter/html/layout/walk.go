package layout

import (
	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
)

// A walker fills a Page from a tree, which it visits once, in document order.
type walker struct {
	*Page
	filter Filter
	reveal bool           // hidden elements are read as if they were displayed
	struck map[int32]bool // the elements that a style sheet strikes out
	isFull bool           // a limit of structure has been reached
	// lacksStrikes is set if a limit has cut the search for struck elements short.
	lacksStrikes bool

	inside      scope
	block       Block // the one being written, which ends where Text does
	hiddenBytes int
	// unfoldsNext is set from a control that unfolds something to the next text.
	unfoldsNext         bool
	soughtTeX, foundTeX bool // see usesTeX

	tabs       tabs
	controls   []control
	knownNames nameCache
	decoded    []byte
}

// A scope is what an element's content inherits.
type scope struct {
	node                                     int32
	roles                                    Role // of all nodes around it
	link, strong, code, heading, declaration bool
}

func (w *walker) reset(p *Page, tree *dom.Tree) {
	p.tree, p.Text, p.Blocks, p.steps, p.Nodes = tree, p.Text[:0], p.Blocks[:0], p.steps[:0], append(p.Nodes[:0], Node{})
	w.Page, w.inside, w.block, w.hiddenBytes, w.unfoldsNext = p, scope{}, Block{}, 0, false
	w.soughtTeX, w.foundTeX, w.isFull = false, false, false
	p.Structured = 0
	w.tabs.reset()
	w.controls = w.controls[:0]
}

func (w *walker) read(p *Page, tree *dom.Tree, filter Filter, reveal bool) {
	w.reset(p, tree)
	w.filter, w.reveal = filter, reveal
	w.struck, w.lacksStrikes = struckByStyleSheets(tree)
	if len(filter.Include) > 0 {
		w.readIncluded(tree.Root())
	} else {
		w.readChildren(tree.Root())
	}
	w.endBlock()
	w.endNode(0)
}

func (w *walker) readPlain(p *Page, text []byte) {
	w.reset(p, nil)
	outer := w.openNode(Node{Tag: atom.Pre, shape: shapeCode})
	w.addCode(text)
	w.closeNode(outer)
	w.endNode(0)
}

// readIncluded reads the included elements within n, whatever hides them.
func (w *walker) readIncluded(n dom.Node) {
	switch {
	case w.filter.Exclude[n.Index()]:
	case n.IsRest():
		if w.includesNodeBefore(n) { // The limit has cut an included element short.
			w.readRest(n)
		}
	case w.filter.Include[n.Index()]:
		e := w.describe(n)
		e.role &^= hidden | unseen
		outer := w.openNode(Node{Tag: atom.Div, Element: n.Index()})
		w.noteControl(e)
		w.readShown(e)
		w.closeNode(outer)
	default:
		for child := range n.Children() {
			w.readIncluded(child)
		}
	}
}

// includesNodeBefore reports whether the node before another is included, or lies within one that is.
func (w *walker) includesNodeBefore(n dom.Node) bool {
	for before := w.tree.At(n.Index() - 1); before.Index() != 0; before = before.Parent() {
		if w.filter.Include[before.Index()] {
			return true
		}
	}
	return false
}

func (w *walker) readChildren(parent dom.Node) {
	var previous dom.Node // the last child, if that was an element
	for child := range parent.Children() {
		switch {
		case child.IsUnassigned():
		case child.IsText():
			w.readText(child)
			previous = dom.Node{}
		case w.mayRead(child):
			if previous != (dom.Node{}) && child.Layout() == dom.Inline {
				w.separate(previous, child)
			}
			w.readElement(child)
			previous = child
		}
	}
}

// mayRead reports whether a node is an element that no selector excludes.
func (w *walker) mayRead(n dom.Node) bool {
	return n.IsElement() && (w.filter.Exclude == nil || !w.filter.Exclude[n.Index()])
}

func (w *walker) readElement(n dom.Node) {
	if n.IsRest() {
		w.readRest(n)
		return
	}
	switch n.Tag() {
	case atom.Br:
		w.breakLine()
	case atom.Hr:
		w.breakLine()
		w.add(step{op: opRule})
	case atom.Script:
		w.readScript(n)
	case atom.Iframe, atom.Video, atom.Audio, atom.Embed:
		w.readEmbed(w.describe(n))
	case atom.Meta, atom.Link:
	case atom.Head, atom.Body: // Their attributes describe the site's theme, or hide the page until it has loaded.
		w.readChildren(n)
	default:
		e := w.describe(n)
		w.noteControl(e)
		if e.role&(hidden|unseen) == 0 || w.isShownAnyway(&e) {
			w.readShown(e)
		} else if holdsCells(n.Tag()) {
			w.readBetweenCells(n)
		}
	}
}

func (w *walker) readShown(e element) {
	tag := e.Tag()
	switch {
	case mayBeFormula(e) && w.readFormula(e):
	case tag == atom.Img:
		w.readImage(e)
	case tag == atom.Input:
		w.readInput(e)
	case tag == atom.Select:
		w.readSelect(e)
	case w.isCodeBlock(e) && !w.inside.heading:
		w.readCodeBlock(e)
	case adornsCode(e):
	case w.makesNode(&e):
		w.readNode(e)
	default:
		w.block.Inline |= e.role
		w.readInline(e)
	}
}

// adornsCode reports whether an element only shows the line numbers or the language of the code beside it.
func adornsCode(e element) bool {
	isNumbers := e.role&lineNumbers != 0 && e.Layout() != dom.Inline && isGutter(e.Node)
	isLanguage := e.role&languageName != 0 && e.Size() == 1
	return (isNumbers || isLanguage) && standsBesideCode(e.Node)
}

// makesNode reports whether an element's text is a block of its own, to be kept or dropped alone.
func (w *walker) makesNode(e *element) bool {
	if isTab(e, w.Nodes[w.inside.node].Role) {
		e.role |= Tab
	}
	switch {
	case e.Layout() != dom.Inline:
		return true
	case e.HoldsBlocks():
		return e.role&^disabled != 0 || e.Tag() == 0 || e.Tag() == atom.A
	default:
		return e.role&(Control|Tab|Credit|Panel|cell|row) != 0 && !w.inside.code
	}
}

func (w *walker) readNode(e element) {
	if len(w.Nodes) >= maxNodes {
		w.readUnstructured(e)
		return
	}
	e.role |= when(w.tabs.isPanel(e) || w.isInCodeGroup(e.Node), Folded|Panel)
	// A style sheet may fold what follows a control, though the markup does not hide it.
	e.role |= when(w.unfoldsNext && e.role&Disclosure == 0 && w.inside.roles&Folded != 0, Unfolded)
	n := Node{Tag: e.Tag(), Role: e.role, Class: e.class, Element: e.Index()}
	w.classify(&n, e)
	outer := w.openNode(n)
	w.inside.heading = w.inside.heading || dom.IsHeading(n.Tag)
	if e.role&Panel != 0 {
		w.labelPanel(e)
	}
	columns := columnsOfGrid(e)
	if columns > 0 {
		w.readGrid(e, columns)
	} else {
		w.readInline(e)
	}
	if n.shape == shapeCell && w.isEmpty(w.inside.node) {
		w.addIconLabel(e.Node)
	}
	self := w.inside.node
	w.closeNode(outer)
	if e.role&Tab != 0 {
		w.noteTab(e, self)
	}
}

// openNode starts a node, and returns the scope to give closeNode.
func (w *walker) openNode(n Node) (outer scope) {
	w.endBlock()
	outer = w.inside
	n.Parent, n.First = outer.node, int32(len(w.Blocks))
	w.inside.node, w.inside.roles = int32(len(w.Nodes)), outer.roles|n.Role
	w.Nodes = append(w.Nodes, n)
	w.add(step{op: opOpen, ref: w.inside.node})
	return outer
}

func (w *walker) closeNode(outer scope) {
	w.endBlock()
	w.endNode(w.inside.node)
	w.add(step{op: opClose, ref: w.inside.node})
	w.Nodes[outer.node].Images += w.Nodes[w.inside.node].Images
	w.inside = outer
}

func (w *walker) endNode(i int32) {
	n := &w.Nodes[i]
	n.End, n.Last, n.lastStep = int32(len(w.Nodes)), int32(len(w.Blocks)), int32(len(w.steps))
}

// isEmpty reports whether an open node has neither text nor an image so far.
func (w *walker) isEmpty(i int32) bool {
	return w.atBlockStart() && int(w.Nodes[i].First) == len(w.Blocks) && w.Nodes[i].Images == 0
}
