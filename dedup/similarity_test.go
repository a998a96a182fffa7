package dedup_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/dedup"
)

func TestSecondSign(t *testing.T) {
	type page struct {
		headline, lead string
		template       uint32
	}
	const note, otherNote = "Closed for repairs until spring.", "Now open on every Sunday morning."
	for name, c := range map[string]struct {
		a, b  page
		words int
		near  bool
	}{
		"retitled":                   {a: page{headline: "Kestrels hover"}, b: page{headline: "Small falcons"}, near: true},
		"print view":                 {a: page{headline: "Kestrels"}, b: page{headline: "Print: Kestrels"}, near: true},
		"translated heading":         {a: page{headline: "Chapter 9. Unix services"}, b: page{headline: "Kapitel 9. Unix-Dienste"}, near: true},
		"translated into Korean":     {a: page{headline: "Chapter 9. Unix services"}, b: page{headline: "9장. 유닉스 서비스", lead: "목차"}, near: true},
		"another time":               {a: page{lead: "Read 1,204 times, 10:15:02"}, b: page{lead: "Read 2,981 times, 11:47:59"}, near: true},
		"a corrected word":           {a: page{lead: note}, b: page{lead: "Closed for works until spring."}, near: true},
		"an added note":              {b: page{lead: note}, near: true},
		"bylines on two sites":       {a: page{lead: note, template: 1}, b: page{lead: otherNote, template: 2}, near: true},
		"own words above a long one": {a: page{lead: note}, b: page{lead: otherNote}, words: 2000, near: true},

		"own words":                 {a: page{lead: note}, b: page{lead: otherNote}},
		"own words, two shared":     {a: page{lead: "Head of the list"}, b: page{lead: "End of the road"}},
		"own headline and any word": {a: page{headline: "Kestrel"}, b: page{headline: "Merlin", lead: "rare"}},
		"variants":                  {a: page{headline: "Kettle, red"}, b: page{headline: "Kettle, blue"}, words: 2000},
		"other sections":            {a: page{headline: "9.1. Options"}, b: page{headline: "9.2. Options"}},
	} {
		sketch := func(p page) dedup.Sketch {
			body := madeUpText(1, max(c.words, 300))
			return dedup.NewSketch(dedup.Content{Headline: []byte(p.headline), Lead: []byte(p.lead), Body: []byte(body), Template: p.template})
		}
		want := 0.0
		if c.near {
			want = 1
		}
		a, b := sketch(c.a), sketch(c.b)
		if ab, ba := dedup.Similarity(a, b), dedup.Similarity(b, a); ab != want || ba != want {
			t.Errorf("%s: got %.2f and %.2f, want %.0f", name, ab, ba, want)
		}
	}
}

func TestPagesAboutDifferentThingsAreNotAlike(t *testing.T) {
	shared := madeUpText(1, 3000)
	items := func(from, to int) (lines string) {
		for i := from; i < to; i++ {
			lines += fmt.Sprintf("\nKettle %d", i)
		}
		return lines
	}
	type page struct{ headline, title, lead, own, fields string }
	for name, c := range map[string]struct {
		a, b page
		near bool
	}{
		"pages of a category":     {a: page{own: items(0, 12)}, b: page{own: items(12, 24)}},
		"long pages of it":        {a: page{own: items(0, 100)}, b: page{own: items(100, 200)}},
		"its last page":           {a: page{own: items(0, 12)}, b: page{own: items(12, 13)}},
		"job adverts":             {a: page{headline: "Baker", own: madeUpText(2, 40)}, b: page{headline: "Driver", own: madeUpText(3, 40)}},
		"a senior post":           {a: page{headline: "Baker", own: madeUpText(2, 40)}, b: page{headline: "Senior baker", own: madeUpText(3, 40)}},
		"adverts named by title":  {a: page{title: "Baker", own: madeUpText(2, 40)}, b: page{title: "Driver", own: madeUpText(3, 40)}},
		"one name in two modules": {a: page{title: "IterMut in std::slice", own: madeUpText(2, 20)}, b: page{title: "IterMut in std::option"}},
		"only their summaries":    {a: page{title: "IterMut in std::slice", lead: "Over a slice."}, b: page{title: "IterMut in std::option", lead: "Over an option."}},
		"a dearer model":          {a: page{headline: "Phone 15", lead: "$799"}, b: page{headline: "Phone 15 Pro", lead: "$999"}},
		"text in fields":          {a: page{fields: "one source"}, b: page{fields: "another"}},

		"another order":         {a: page{own: items(0, 12)}, b: page{own: items(6, 12) + items(0, 6)}, near: true},
		"a new item":            {a: page{own: items(0, 100)}, b: page{own: items(1, 101)}, near: true},
		"a date and a counter":  {a: page{own: "\n1 May\n20 views"}, b: page{own: "\n2 May\n31 views"}, near: true},
		"an edited passage":     {a: page{own: madeUpText(2, 40)}, b: page{own: madeUpText(3, 40)}, near: true},
		"in two sections":       {a: page{title: "Kestrels | News"}, b: page{title: "Kestrels | Science"}, near: true},
		"a print view":          {a: page{headline: "Kestrels", lead: "1 May"}, b: page{headline: "Print: Kestrels", lead: "1 May"}, near: true},
		"a field that is empty": {a: page{fields: "a draft"}, near: true},
	} {
		sketch := func(p page) dedup.Sketch {
			return dedup.NewSketch(dedup.Content{
				Headline: []byte(p.headline), Title: []byte(p.title), Lead: []byte(p.lead), Body: []byte(shared + " " + p.own), Fields: []byte(p.fields),
			})
		}
		a, b := sketch(c.a), sketch(c.b)
		if got := dedup.Similarity(a, b); got > 0 != c.near || got != dedup.Similarity(b, a) || dedup.Overlap(a, b) < 0.85 {
			t.Errorf("%s: similarity %.2f, overlap %.2f", name, got, dedup.Overlap(a, b))
		}
	}
}

func TestLongWordsWithTheSamePartsDiffer(t *testing.T) {
	var a, b strings.Builder
	for i := range 60 {
		fmt.Fprintf(&a, "%08dpart%04d ", i*7919, i)
		fmt.Fprintf(&b, "part%04d%08d ", i, i*7919)
	}
	if got := dedup.Overlap(sketchOf(a.String()), sketchOf(b.String())); got > 0.02 {
		t.Errorf("texts with no word in common overlap by %.2f", got)
	}
}

func FuzzSimilarity(f *testing.F) {
	valid := []byte(sketchOf(madeUpText(1, 100)))
	f.Add(valid, valid[:520])
	f.Add(valid, make([]byte, len(valid)))
	f.Add([]byte("é\xff日本 9.1. "+madeUpText(2, 30)), []byte{})
	f.Fuzz(func(t *testing.T, x, y []byte) {
		made := dedup.NewSketch(dedup.Content{Headline: y, Lead: y, Body: x})
		if !made.IsBrief() && (dedup.Similarity(made, made) != 1 || len(made.Keys()) == 0) {
			t.Errorf("the sketch of %q is not like itself", x)
		}
		for _, a := range []dedup.Sketch{x, made} {
			a.Keys()
			if s := dedup.Similarity(a, y); s != dedup.Similarity(y, a) || !(0 <= s && s <= 1) {
				t.Errorf("similarity %v, and %v the other way", s, dedup.Similarity(y, a))
			}
		}
	})
}
