package storage

import (
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// storeDocument keeps a page's response and all that was read from it, but for
// its fingerprint, which classify takes once the page is saved.
func (w *Writer) storeDocument(p *page, v *visit.Visit) reading {
	if p.kind != kindPage {
		w.withdraw(p, "")
		p.kind = kindPage
	}
	if p.arrival == 0 {
		w.arrivals++
		p.arrival = w.arrivals
	}
	if tries := w.circleTries[p.id]; tries != nil {
		*tries = 0
	}
	w.storeResponse(p, v)
	wasOK, oldText := p.state == stateOK, p.text
	r := w.storeAnalysis(p, v.Document)
	changed := wasOK && p.text != oldText
	if changed {
		w.looseTexts = append(w.looseTexts, p.oldText)
		p.oldText = oldText
	}
	w.observe(p, changed)
	return r
}

// storeAnalysis keeps what the content filter found.
func (w *Writer) storeAnalysis(p *page, doc *visit.Document) reading {
	p.state, p.reason, p.note, p.redirectTo = stateOK, doc.Note, doc.Note, 0
	p.title, p.noindex, p.shape = doc.Title, doc.NoIndex, int64(doc.Shape)
	w.looseTexts = append(w.looseTexts, p.text)
	p.text = 0
	if doc.Fingerprint != 0 {
		p.text = w.internText(doc)
	}

	r := reading{document: doc}
	if int64(doc.LinksHash) != p.linksHash {
		r.newURLs = w.storeLinks(p, doc.Links)
		p.linksHash = int64(doc.LinksHash)
	}
	p.declaredURL, p.declared = doc.Canonical, 0
	if doc.CanonicalValid {
		p.declared, _ = w.discover(doc.Canonical, p.sighting(foundCanonical))
	}
	if w.settings.Scope.Sitemaps {
		s := p.sighting(foundLink)
		s.kind = kindListing
		for _, feed := range doc.Feeds {
			w.discover(feed, s)
		}
	}
	return r
}

// withdraw drops all that a page had by being ok. If it was a canonical, the
// election of its heir gives why as the reason.
func (w *Writer) withdraw(p *page, why string) {
	if p.state != stateOK {
		return
	}
	w.leaveClass(p.id, why)
	w.dropResponse(p.id)
	if w.exec(`DELETE FROM link WHERE source = ?`, p.id) > 0 {
		w.graphChanged()
	}
	w.exec(`DELETE FROM entry WHERE listing = ?`, p.id)
	w.looseTexts = append(w.looseTexts, p.text, p.oldText)
	p.title, p.note, p.declaredURL, p.noindex, p.declared = "", "", "", false, 0
	p.text, p.oldText, p.shape, p.linksHash = 0, 0, 0, 0
}

func (w *Writer) internText(doc *visit.Document) int64 {
	if id := w.number(`SELECT id FROM text WHERE hash = ?`, doc.TextHash[:]); id != 0 {
		return id
	}
	return w.insert(`INSERT OR FAIL INTO text (hash, text) VALUES (?, ?)`, doc.TextHash[:], doc.Text)
}

func (w *Writer) freeText(id int64) {
	if id != 0 {
		w.exec(`DELETE FROM text WHERE id = ?1
			AND NOT EXISTS (SELECT 1 FROM page WHERE text = ?1)
			AND NOT EXISTS (SELECT 1 FROM page WHERE old_text = ?1)`, id)
	}
}

// The kinds of entry in the change log.
const (
	changeAdded = iota
	changeChanged
	changeRemoved
)

// publish brings a page's row in the documents up to date, and logs the difference.
func (w *Writer) publish(id int64) {
	var belongs, listed, same bool
	w.get(`
		SELECT k.canonical IS p.id AND NOT p.noindex, d.page IS NOT NULL, d.text IS p.text AND d.title IS ifnull(p.title, '')
		FROM page p
		LEFT JOIN content c ON c.id = p.content
		LEFT JOIN class k ON k.id = c.class
		LEFT JOIN document d ON d.page = p.id
		WHERE p.id = ?`, args{id}, &belongs, &listed, &same)

	var change int
	switch {
	case belongs && !listed:
		change = changeAdded
		w.exec(`INSERT OR FAIL INTO document SELECT id, ifnull(title, ''), text FROM page WHERE id = ?`, id)
	case belongs && !same:
		change = changeChanged
		w.exec(`UPDATE document SET (title, text) = (SELECT ifnull(title, ''), text FROM page WHERE id = ?1) WHERE page = ?1`, id)
	case !belongs && listed:
		change = changeRemoved
		w.exec(`DELETE FROM document WHERE page = ?`, id)
	default:
		return
	}
	w.exec(`INSERT OR FAIL INTO change_log (at, page, kind) VALUES (?, ?, ?)`, w.now, id, change)
}
