package main

import (
	"slices"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
)

func TestEachWordOfTheMainTextGoesToOneBlock(t *testing.T) {
	const story = "Kestrels hover above the verge and watch for voles."
	var tree dom.Tree
	source := "<p>Kestrels<p>Home<h1>Kestrels</h1><p>" + story + "<p>Diet<p>Half of this is wanted, but not the other words.<p>" + story
	if err := tree.Parse(t.Context(), []byte(source), false); err != nil {
		t.Fatal(err)
	}
	var page layout.Page
	page.Read(&tree, layout.Filter{})
	wanted, _ := align(&page, make([]bool, len(page.Blocks)), "Kestrels\n\n"+story+"\n\nDiet\n\nHalf of this is wanted")
	if want := []float32{0, 0, 1, 1, 1, 0.5, 0}; !slices.Equal(wanted, want) {
		t.Errorf("got %v, want %v", wanted, want)
	}
}

func TestMeasureCountsEachWordAsOftenAsItOccurs(t *testing.T) {
	got := measure(&page{label: label{Type: "article", Text: "a b, b c"}}, "B b b b")
	if want := (result{"article", 0.5, 0.5, 0.5}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
