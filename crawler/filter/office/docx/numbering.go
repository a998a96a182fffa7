package docx

import (
	"cmp"
	"slices"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
)

// numbering holds a file's lists by their ids.
type numbering map[string]*list

// A definition says how lists are numbered. Lists with one definition count on from each other, unless they restart.
type definition struct {
	levels   office.Levels
	styles   [office.ListLevels]string // of the paragraphs at each level
	counters office.Counters
	// One definition may give its levels to a named list style, and another take them from it.
	givesStyle, takesStyle string
}

// A list is a use of a definition.
type list struct {
	*definition
	overrides map[int]office.Level
	restart   map[int]int // the first number of a level, until it is used
}

func readNumbering(archive *office.Archive, part string) numbering {
	lists, definitions, ofStyle := numbering{}, map[string]*definition{}, map[string]*definition{}
	for e := range archive.Part(part).Children() {
		archive.CountList()
		switch e.Name {
		case "abstractNum":
			d := readDefinition(e)
			definitions[e.Attr("abstractNumId")], ofStyle[d.givesStyle] = d, d
		case "num":
			lists[e.Attr("numId")] = readList(e, definitions)
		}
	}
	for id, l := range lists {
		switch {
		case l.definition == nil:
			delete(lists, id)
		case l.takesStyle != "":
			l.definition = cmp.Or(ofStyle[l.takesStyle], l.definition)
		}
	}
	return lists
}

func readDefinition(parent office.Element) *definition {
	d := new(definition)
	for e := range parent.Children() {
		switch e.Name {
		case "lvl":
			depth := depthOf(e)
			d.levels[depth], d.styles[depth] = readLevel(e)
		case "styleLink":
			d.givesStyle = e.Attr("val")
		case "numStyleLink":
			d.takesStyle = e.Attr("val")
		}
	}
	return d
}

func depthOf(level office.Element) int { return office.ClampLevel(level.Int("ilvl", 0)) }

func readLevel(parent office.Element) (level office.Level, style string) {
	level = office.Level{First: 1, Numerals: "1", Pattern: office.Placeholder(depthOf(parent)) + "."}
	isBullet := false
	for e := range parent.Children() {
		switch e.Name {
		case "start":
			level.First = e.Int("val", 1)
		case "numFmt":
			level.Numerals, isBullet = numeralsOf(e.Attr("val")), e.Attr("val") == "bullet"
		case "lvlText":
			level.Pattern = e.Attr("val")
		case "pStyle":
			style = e.Attr("val")
		case "isLgl":
			level.InDigits = e.Bool("val", true)
		case "lvlRestart":
			level.CountsOn = e.Int("val", 1) == 0
		}
	}
	if isBullet { // its pattern is its sign
		level.Pattern = ""
	}
	return level, style
}

func numeralsOf(format string) office.Numerals {
	if format == "bullet" || format == "none" {
		return ""
	}
	return cmp.Or(map[string]office.Numerals{
		"decimalZero": "01", "lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I",
		"russianLower": "а", "russianUpper": "А", "hebrew2": "א", "arabicAlpha": "أ", "thaiLetters": "ก",
		"aiueo": "ア", "aiueoFullWidth": "ア", "iroha": "イ", "irohaFullWidth": "イ", "ganada": "가", "chosung": "ㄱ",
		"decimalEnclosedCircle": "①", "decimalEnclosedCircleChinese": "①", "ideographTraditional": "甲",
		"chineseCounting": "一", "chineseCountingThousand": "一", "japaneseCounting": "一",
		"taiwaneseCounting": "一", "taiwaneseCountingThousand": "一",
	}[format], "1")
}

func readList(use office.Element, definitions map[string]*definition) *list {
	l := &list{overrides: map[int]office.Level{}, restart: map[int]int{}}
	for e := range use.Children() {
		if e.Name == "abstractNumId" {
			l.definition = definitions[e.Attr("val")]
		}
		for override := range e.Children() {
			switch override.Name {
			case "startOverride":
				l.restart[depthOf(e)] = override.Int("val", 1)
			case "lvl":
				l.overrides[depthOf(e)], _ = readLevel(override)
			}
		}
	}
	return l
}

// next counts a paragraph in its list, if it is in one.
func (n numbering) next(p paragraphStyle) (item office.Item, isItem bool) {
	l := n[p.list]
	if l == nil || p.list == "0" {
		return office.Item{}, false
	}
	depth := office.ClampLevel(p.level - 1)
	if p.level == 0 && p.basedOn != "" {
		depth = max(slices.Index(l.styles[:], p.basedOn), 0)
	}
	levels := l.levels
	for i, level := range l.overrides {
		levels[i] = level
	}
	for i, first := range l.restart {
		if i <= depth {
			l.counters.Restart(i, first)
			delete(l.restart, i)
		}
	}
	return l.counters.Next(depth, &levels), true
}
