package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/maintext"
)

// A label is what the data set says of a page.
type label struct {
	Site string `json:"site"`
	Type string `json:"type"`
	Text string `json:"text"`
}

type page struct {
	label
	name, title string
	tree        dom.Tree
	layout      *layout.Page
	// For each block, wanted is the share of its words that are main text, and
	// weights how much it matters to the page's score.
	wanted, weights []float32
	bags            []bag
}

func loadPages(ctx context.Context, folder string) ([]*page, error) {
	index, err := os.ReadFile(filepath.Join(folder, "labels.json"))
	if err != nil {
		return nil, err
	}
	var labels map[string]label
	if err := json.Unmarshal(index, &labels); err != nil {
		return nil, fmt.Errorf("labels.json: %w", err)
	}
	var pages []*page
	names, chooser := layout.NewNames(), maintext.NewChooser(maintext.NewWords())
	for _, name := range slices.Sorted(maps.Keys(labels)) {
		body, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			return nil, err
		}
		p := &page{label: labels[name], name: name, layout: layout.NewPage(names)}
		if err := p.tree.Parse(ctx, html.DecodeText(body, "text/html"), false); err != nil {
			return nil, err
		}
		p.title = titleOf(&p.tree)
		p.layout.Read(&p.tree, layout.Filter{})
		chooser.Prepare(p.layout, p.title)
		p.wanted, p.weights = align(p.layout, chooser.Kept(), p.Text)
		p.bags = append(bagsOf(p), genreBags(p, chooser)...)
		pages = append(pages, p)
	}
	return pages, nil
}

func titleOf(tree *dom.Tree) string {
	for e := range tree.Elements() {
		if e.Tag() == atom.Title && !e.Within(atom.Svg) {
			return strings.Join(strings.Fields(e.Text()), " ")
		}
	}
	return ""
}
