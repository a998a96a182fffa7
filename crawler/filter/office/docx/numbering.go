package docx

import "github.com/tiercel-crawler/tiercel/crawler/filter/office"

const listLevels = 9

// numbering holds a file's lists by their ids.
type numbering map[string]*list

// A list is a use of a definition. Lists with one definition count on from each other, unless they restart.
type list struct {
	*listDefinition
	restart map[int]int // the first number of a level, until it is used
}

type listDefinition [listLevels]struct {
	ordered     bool
	first, next int
}

func readNumbering(root office.Element) numbering {
	lists, definitions := numbering{}, map[string]*listDefinition{}
	for e := range root.Content() {
		switch e.Name {
		case "abstractNum":
			definitions[e.Attr("abstractNumId")] = readDefinition(e)
		case "num":
			if l := readList(e, definitions); l.listDefinition != nil {
				lists[e.Attr("numId")] = l
			}
		}
	}
	return lists
}

func readDefinition(definition office.Element) *listDefinition {
	levels := new(listDefinition)
	for level := range definition.Named("lvl") {
		l := &levels[clampLevel(level.Int("ilvl", 0))]
		l.first = 1
		for e := range level.Content() {
			switch e.Name {
			case "start":
				l.first = e.Int("val", 1)
			case "numFmt":
				l.ordered = e.Attr("val") != "bullet" && e.Attr("val") != "none"
			}
		}
		l.next = l.first
	}
	return levels
}

func readList(use office.Element, definitions map[string]*listDefinition) *list {
	l := &list{restart: map[int]int{}}
	for e := range use.Content() {
		if e.Name == "abstractNumId" {
			l.listDefinition = definitions[e.Attr("val")]
		}
		for start := range e.Named("startOverride") {
			l.restart[e.Int("ilvl", 0)] = start.Int("val", 1)
		}
	}
	return l
}

// next counts a paragraph of a list, if the id is that of one.
func (n numbering) next(id string, level int) (item office.Item, isItem bool) {
	l := n[id]
	if l == nil || id == "0" {
		return office.Item{}, false
	}
	level = clampLevel(level)
	levels := l.listDefinition
	if first, restarts := l.restart[level]; restarts {
		levels[level].next = first
		delete(l.restart, level)
	}
	item = office.Item{Level: level, Ordered: levels[level].ordered, Number: levels[level].next}
	levels[level].next++
	for deeper := level + 1; deeper < listLevels; deeper++ {
		levels[deeper].next = levels[deeper].first
	}
	return item, true
}

func clampLevel(level int) int { return min(max(level, 0), listLevels-1) }
