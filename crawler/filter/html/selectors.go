package html

import (
	"context"
	"fmt"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"
	nethtml "golang.org/x/net/html"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
)

// A selector is one of the user's CSS selectors.
type selector struct {
	source  string
	matches cascadia.Selector
}

// compileSelector is needed because goquery takes an invalid selector for one that matches nothing.
func compileSelector(source string) (selector, error) {
	matches, err := cascadia.Compile(source)
	if err != nil {
		return selector{}, fmt.Errorf("invalid CSS selector %q: %w", source, err)
	}
	return selector{source, matches}, nil
}

func compileSelectors(sources []string) ([]selector, error) {
	var selectors []selector
	for _, source := range sources {
		compiled, err := compileSelector(source)
		if err != nil {
			return nil, err
		}
		selectors = append(selectors, compiled)
	}
	return selectors, nil
}

// A query finds the elements of one page with goquery.
type query struct {
	tree *dom.Tree
	// document is made at the first search, since most crawls have no selectors.
	document *goquery.Document
}

// find returns the elements that match, in the order of the page. It stops early if ctx ends.
func (q *query) find(ctx context.Context, s selector) []dom.Node {
	if q.document == nil {
		q.document = goquery.NewDocumentFromNode(q.tree.Convert())
	}
	// Some selectors, such as :has, take quadratic time.
	untilDone := cascadia.Selector(func(n *nethtml.Node) bool { return ctx.Err() == nil && s.matches(n) })
	found := q.document.FindMatcher(untilDone).Nodes

	// goquery's nodes are copies of the tree's, in the same order.
	var elements []dom.Node
	index := int32(0)
	for node := range q.document.Get(0).Descendants() {
		if len(found) == 0 {
			break
		}
		if node == found[0] {
			elements, found = append(elements, q.tree.At(index)), found[1:]
		}
		index++
	}
	return elements
}

// narrow returns the elements that the selectors match, and the include selectors that match none.
func (q *query) narrow(ctx context.Context, include, exclude []selector) (filter layout.Filter, unmatched []string) {
	filter.Include, unmatched = q.findAny(ctx, include)
	filter.Exclude, _ = q.findAny(ctx, exclude)
	return filter, unmatched
}

func (q *query) findAny(ctx context.Context, selectors []selector) (indexes map[int32]bool, unmatched []string) {
	if len(selectors) == 0 {
		return nil, nil
	}
	indexes = map[int32]bool{}
	for _, s := range selectors {
		elements := q.find(ctx, s)
		if len(elements) == 0 {
			unmatched = append(unmatched, s.source)
		}
		for _, e := range elements {
			indexes[e.Index()] = true
		}
	}
	return indexes, unmatched
}
