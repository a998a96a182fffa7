package cluster

import (
	"net/http"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/visit"
)

func orderFields(w *wire, o *order) {
	number(w, &o.id)
	flag(w, &o.solo)
	blob(w, &o.task.URL)
	number(w, &o.task.Want)
	blob(w, &o.task.ETag)
	blob(w, &o.task.LastModified)
	number(w, &o.task.Digest)
	blob(w, &o.task.Cookie)
	flag(w, &o.task.AllowPrivate)
}

func claimFields(w *wire, c *claim) {
	number(w, &c.id)
	number(w, &c.token)
	blob(w, &c.worker)
}

func partFields(w *wire, p *part) {
	number(w, &p.id)
	number(w, &p.token)
	number(w, &p.offset)
	number(w, &p.total)
	blob(w, &p.data)
}

// visitFields leaves out URL, Started and SentCookie, which the coordinator knows better.
func visitFields(w *wire, v *visit.Visit) {
	number(w, &v.Outcome)
	blob(w, &v.Reason)
	number(w, &v.Elapsed)
	number(w, &v.Status)
	headerFields(w, &v.Header)
	list(w, &v.SetCookies, blob)
	number(w, &v.RetryAfter)
	blob(w, &v.Location)
	number(w, &v.Digest)
	optional(w, &v.Body, bodyFields)
	optional(w, &v.Document, documentFields)
	optional(w, &v.Listing, listingFields)
	blob(w, &v.Robots)
}

func headerFields(w *wire, header *http.Header) {
	type line struct {
		name   string
		values []string
	}
	lines := make([]line, 0, len(*header))
	for name, values := range *header {
		lines = append(lines, line{name, values})
	}
	list(w, &lines, func(w *wire, l *line) {
		blob(w, &l.name)
		list(w, &l.values, blob)
	})
	if w.reading && len(lines) > 0 {
		*header = make(http.Header, len(lines))
		for _, l := range lines {
			(*header)[l.name] = l.values
		}
	}
}

func hashFields(w *wire, hash *visit.Hash) {
	bytes := hash[:]
	if blob(w, &bytes); w.reading {
		copy(hash[:], bytes)
	}
}

func bodyFields(w *wire, b *visit.Body) {
	hashFields(w, &b.Hash)
	blob(w, &b.Packed)
}

func documentFields(w *wire, d *visit.Document) {
	blob(w, &d.Title)
	blob(w, &d.Text)
	hashFields(w, &d.TextHash)
	number(w, &d.Fingerprint)
	blob(w, &d.Sketch)
	number(w, &d.Shape)
	list(w, &d.Links, linkFields)
	number(w, &d.LinksHash)
	list(w, &d.Feeds, blob)
	blob(w, &d.Canonical)
	flag(w, &d.CanonicalValid)
	flag(w, &d.NoIndex)
	number(w, &d.Symptom)
	blob(w, &d.Note)
}

func linkFields(w *wire, l *visit.Link) {
	blob(w, &l.URL)
	flag(w, &l.Nofollow)
	list(w, &l.Anchors, blob)
}

func listingFields(w *wire, l *visit.Listing) {
	list(w, &l.Entries, entryFields)
	blob(w, &l.Problem)
}

func entryFields(w *wire, e *visit.Entry) {
	blob(w, &e.URL)
	flag(w, &e.Nested)
	modified := e.Modified.UnixMilli() // the zero time comes back as itself
	if number(w, &modified); w.reading {
		e.Modified = time.UnixMilli(modified).UTC()
	}
}
