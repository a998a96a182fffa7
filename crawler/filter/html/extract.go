package html

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/dom"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// Limits on what one rule of the setting extract takes from one page.
const (
	maxExtractedValues = 10_000
	maxExtractedBytes  = 1 << 20
)

// An extractor is a rule of the setting extract, with its selector compiled.
type extractor struct {
	config.Extraction
	matches cascadia.Selector
}

// Collect has the filter also find a page's resources, if asked to, and the
// values that the rules extract. It must be called before the first Read.
func (f *Filter) Collect(resources bool, rules config.Extract) error {
	f.withResources = resources
	for _, rule := range rules {
		matches, err := cascadia.Compile(rule.Selector)
		if err != nil {
			return fmt.Errorf("invalid CSS selector %q: %w", rule.Selector, err)
		}
		f.extractors = append(f.extractors, extractor{rule, matches})
	}
	return nil
}

// extract returns the values rule by rule, each in the order of the page. It fails only if ctx ends.
func extract(ctx context.Context, tree *dom.Tree, extractors []extractor) (values []visit.Extracted, err error) {
	if len(extractors) == 0 {
		return nil, nil
	}
	nodes := slices.Collect(parseDOM(tree).Get(0).Descendants()) // in the order of the tree's
	for _, x := range extractors {
		count, room := 0, maxExtractedBytes
		for e := range tree.Elements() {
			if count == maxExtractedValues || room <= 0 || ctx.Err() != nil {
				break
			}
			if x.matches(nodes[e.Index()]) && (x.Attribute == "" || e.Has(x.Attribute)) {
				value := x.valueOf(e, room)
				values = append(values, visit.Extracted{Name: x.Name, Value: value})
				count, room = count+1, room-len(value)
			}
		}
	}
	return values, ctx.Err()
}

func (x extractor) valueOf(e dom.Node, maxBytes int) string {
	if x.Attribute == "" {
		return oneLine(shownText(e), maxBytes)
	}
	value := e.Attr(x.Attribute)
	return strings.ToValidUTF8(value[:min(len(value), maxBytes)], "")
}
