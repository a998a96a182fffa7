package cluster

import (
	"errors"
	"fmt"

	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// vetter checks the shape that storage takes for granted of a visit, so that a
// faulty worker fails a page and not the crawl. What a page says is taken on trust.
type vetter struct{ normalizer *weburl.Normalizer }

// read decodes the visit that answers a task.
func (vt vetter) read(data []byte, task visit.Task) (*visit.Visit, error) {
	v, err := decode(data, visitFields)
	if err != nil {
		return nil, err
	}
	v.URL = task.URL
	switch {
	case !coherent(v, task.Want):
		err = errors.New("its parts do not fit its outcome")
	case v.Outcome == visit.Redirected:
		err = vt.url(v.Location)
	case v.Document != nil:
		err = vt.document(v.Document)
	case v.Listing != nil:
		err = vt.listing(v.Listing)
	}
	return v, err
}

func coherent(v *visit.Visit, want visit.Want) bool {
	isDocument, isListing := v.Document != nil, v.Listing != nil
	switch {
	case v.Outcome > visit.Private, isDocument != (v.Body != nil):
		return false
	case v.Outcome == visit.Fetched && want != visit.WantRobots:
		return isDocument != isListing
	}
	return !isDocument && (!isListing || v.Outcome >= visit.Unusable)
}

func (vt vetter) url(url string) error {
	if normal, err := vt.normalizer.Parse(url); err != nil || normal != url {
		return fmt.Errorf("%.200q is not a normalised URL", url)
	}
	return nil
}

func (vt vetter) document(d *visit.Document) error {
	for _, link := range d.Links {
		if err := vt.url(link.URL); err != nil {
			return err
		}
	}
	for _, feed := range d.Feeds {
		if err := vt.url(feed); err != nil {
			return err
		}
	}
	if d.CanonicalValid {
		return vt.url(d.Canonical)
	}
	return nil
}

func (vt vetter) listing(l *visit.Listing) error {
	for _, entry := range l.Entries {
		if err := vt.url(entry.URL); err != nil {
			return err
		}
	}
	return nil
}
