package dedup_test

import (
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

func FuzzSimilarity(f *testing.F) {
	valid := []byte(sketchOf(madeUpText(1, 100)))
	f.Add(valid, valid[:520])
	f.Add(valid, make([]byte, len(valid)))
	f.Add([]byte("é\xff日本 9.1. "+madeUpText(2, 30)), []byte{})
	f.Fuzz(func(t *testing.T, x, y []byte) {
		made := dedup.NewSketch(dedup.Content{Headline: y, Lead: y, Body: x})
		if len(made) > 0 && (dedup.Similarity(made, made) != 1 || len(made.Keys()) == 0) {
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
