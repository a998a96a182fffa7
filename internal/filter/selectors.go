package filter

import (
	"context"
	"fmt"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"

	"github.com/tiercel-crawler/tiercel/internal/filter/dom"
	"github.com/tiercel-crawler/tiercel/internal/filter/layout"
)

// maxSelectorNodes bounds the copy of a tree that selectors need, at about 150 bytes a node.
const maxSelectorNodes = 1_000_000

// selectors are the user's CSS selectors; nil where there are none.
type selectors struct{ include, exclude cascadia.Selector }

func compileSelectors(include, exclude []string) (s selectors, err error) {
	if s.include, err = compileGroup(include); err != nil {
		return s, err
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

// match returns the elements that the selectors match.
func (s selectors) match(ctx context.Context, tree *dom.Tree) (matched layout.Filter, err error) {
	if s.include == nil && s.exclude == nil {
		return matched, nil
	}
	page := parseDOM(tree)
	if page == nil {
		return matched, nil
	}
	matched = layout.Filter{Include: map[int32]bool{}, Exclude: map[int32]bool{}}
	index := int32(0) // The copy has the tree's nodes in the same order.
	for node := range page.Get(0).Descendants() {
		if err := ctx.Err(); err != nil {
			return matched, err
		}
		if tree.At(index).IsElement() && s.include != nil && s.include.Match(node) {
			matched.Include[index] = true
		}
		if tree.At(index).IsElement() && s.exclude != nil && s.exclude.Match(node) {
			matched.Exclude[index] = true
		}
		index++
	}
	return matched, nil
}

// parseDOM returns a copy of a tree to match CSS selectors against, or nil if the tree is too large.
func parseDOM(tree *dom.Tree) *goquery.Document {
	if tree.Len() > maxSelectorNodes {
		return nil
	}
	return goquery.NewDocumentFromNode(tree.Convert())
}
