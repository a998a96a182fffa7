package html

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
)

// selectors are the user's CSS selectors; nil where there are none.
type selectors struct {
	include, exclude cascadia.Selector
	// each has the include selectors one by one, to tell which of them match nothing.
	each []namedSelector
}

type namedSelector struct {
	cascadia.Selector
	source string
}

func compileSelectors(include, exclude []string) (s selectors, err error) {
	if s.include, err = compileGroup(include); err != nil {
		return s, err
	}
	for _, source := range include {
		s.each = append(s.each, namedSelector{cascadia.MustCompile(source), source})
	}
	s.exclude, err = compileGroup(exclude)
	return s, err
}

// compileGroup compiles each selector alone first, so that an error names it.
func compileGroup(list []string) (group cascadia.Selector, err error) {
	for _, selector := range list {
		if _, err := cascadia.Compile(selector); err != nil {
			return nil, fmt.Errorf("invalid CSS selector %q: %w", selector, err)
		}
	}
	if len(list) > 0 {
		group, err = cascadia.Compile(strings.Join(list, ","))
	}
	return group, err
}

// match returns the elements that the selectors match, and the include selectors that match none.
func (s selectors) match(ctx context.Context, tree *dom.Tree) (matched layout.Filter, unmatched []string, err error) {
	missing := slices.Clone(s.each)
	if s.include == nil && s.exclude == nil {
		return matched, nil, nil
	}
	matched = layout.Filter{Include: map[int32]bool{}, Exclude: map[int32]bool{}}
	index := int32(0) // The copy has the tree's nodes in the same order.
	for node := range parseDOM(tree).Get(0).Descendants() {
		if err := ctx.Err(); err != nil {
			return matched, nil, err
		}
		if tree.At(index).IsElement() && s.include != nil && s.include.Match(node) {
			matched.Include[index] = true
			missing = slices.DeleteFunc(missing, func(one namedSelector) bool { return one.Match(node) })
		}
		if tree.At(index).IsElement() && s.exclude != nil && s.exclude.Match(node) {
			matched.Exclude[index] = true
		}
		index++
	}
	return matched, sources(missing), nil
}

func sources(list []namedSelector) (sources []string) {
	for _, one := range list {
		sources = append(sources, one.source)
	}
	return sources
}

// parseDOM returns a copy of a tree to match CSS selectors against.
func parseDOM(tree *dom.Tree) *goquery.Document {
	return goquery.NewDocumentFromNode(tree.Convert())
}
