package analysis

import (
	"context"
	"fmt"

	"github.com/tiercel-crawler/tiercel/crawler/filter"
	"github.com/tiercel-crawler/tiercel/crawler/filter/parsed"
	"github.com/tiercel-crawler/tiercel/crawler/filter/sitemap"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// MaxListingBytes bounds a listing's URLs together, since relative ones grow as they are
// resolved. It is the size of the largest sitemap.
const MaxListingBytes = 50 << 20

// ResolveListing makes the entries of a sitemap or feed absolute and distinct. The
// alternates that have no entry of their own come last, so that they are fetched too.
func (a *Analyser) ResolveListing(url string, read sitemap.Listing) *visit.Listing {
	listing := &visit.Listing{Feed: read.Feed, Problem: read.Problem, IsCutShort: read.IsCutShort}
	base := &boundedBase{a.normalizer.Base(url, ""), MaxListingBytes}
	seen, unusable := map[string]bool{}, 0
	for i, entry := range read.Entries {
		if base.room <= 0 {
			listing.Problem = fmt.Sprintf("only its first %d entries were read, as their URLs take %d MiB", i, MaxListingBytes>>20)
			break
		}
		target, usable := base.resolve(entry.URL)
		if !usable {
			unusable++
		} else if !seen[target] {
			seen[target] = true
			listing.Entries = append(listing.Entries, visit.Entry{
				URL: target, Modified: entry.Modified, Nested: entry.Nested, Alternates: base.resolveAlternates(alternatesOf(entry)),
			})
		}
	}
	if unusable > 0 && listing.Problem == "" {
		listing.Problem = fmt.Sprintf("%d of its entries are not http or https URLs", unusable)
	}
	for _, entry := range listing.Entries {
		for _, alternate := range entry.Alternates {
			if !alternate.BadURL && !seen[alternate.URL] {
				seen[alternate.URL] = true
				listing.Entries = append(listing.Entries, visit.Entry{URL: alternate.URL, OnlyAlternate: true})
			}
		}
	}
	return listing
}

func alternatesOf(entry sitemap.Entry) (alternates []parsed.Alternate) {
	for _, alternate := range entry.Alternates {
		alternates = append(alternates, parsed.Alternate{Href: alternate.URL, Lang: alternate.Lang})
	}
	return alternates
}

// listLinks makes a visit to an llms.txt a listing of its links.
func (a *Analyser) listLinks(ctx context.Context, v *visit.Visit, response filter.Response) error {
	read, err := a.read(ctx, response, nil)
	if err != nil {
		return err
	}
	var listing sitemap.Listing
	for _, link := range read.page.Links {
		listing.Entries = append(listing.Entries, sitemap.Entry{URL: link.Href})
	}
	v.Listing = a.ResolveListing(v.URL, listing)
	return nil
}
