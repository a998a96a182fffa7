package cluster

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// validator checks what storage assumes of a visit, so that a faulty worker
// fails one page and not the crawl. It does not check the page's content.
type validator struct{ normalizer *weburl.Normalizer }

// check returns what is wrong with a visit, or nil.
func (vd validator) check(v *visit.Visit, want visit.Want) error {
	switch {
	case !coherent(v, want):
		return errors.New("its parts do not fit its outcome")
	case v.Outcome == visit.Redirected && v.ExactLocation != "" && weburl.Origin(v.ExactLocation) != weburl.Origin(v.Location):
		return errors.New("the two forms of its location differ in their origin")
	case v.Outcome == visit.Redirected:
		return vd.url(v.Location)
	case v.Document != nil:
		return vd.document(v.Document)
	case v.Listing != nil:
		return vd.listing(v.Listing)
	}
	return nil
}

func coherent(v *visit.Visit, want visit.Want) bool {
	isDocument, isListing := v.Document != nil, v.Listing != nil
	bodyFits := isDocument == (v.Body != nil)
	servedBodyFits := v.Rendering == nil || isDocument == (v.Rendering.Served != nil)
	switch {
	case v.Outcome > visit.Private, !bodyFits, !servedBodyFits:
		return false
	case v.Outcome == visit.Fetched && want != visit.WantRobots:
		return isDocument != isListing
	}
	return !isDocument && (!isListing || v.Outcome >= visit.Unusable)
}

func (vd validator) url(url string) error {
	if normal, err := vd.normalizer.Parse(url); err != nil || normal != url {
		return fmt.Errorf("%.200q is not a normalised URL", url)
	}
	return nil
}

func (vd validator) document(d *visit.Document) error {
	for _, link := range d.Links {
		if err := vd.url(link.URL); err != nil {
			return err
		}
	}
	for _, url := range slices.Concat(d.Feeds, d.CommentFeeds, d.Facts.Resources) {
		if err := vd.url(url); err != nil {
			return err
		}
	}
	if d.CanonicalValid {
		return vd.url(d.Canonical)
	}
	return nil
}

func (vd validator) listing(l *visit.Listing) error {
	for _, entry := range l.Entries {
		if err := vd.url(entry.URL); err != nil {
			return err
		}
	}
	return nil
}
