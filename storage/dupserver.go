package storage

import (
	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// The DupServer keeps pages in classes. A page belongs to the content that has
// its fingerprint, and a content to a class. Every content in a class is near
// the canonical's own, so similarity never chains.

// membership is where a page stands. It is zero for a page without a class.
type membership struct {
	content, fingerprint   int64
	class, canonical, size int64
}

func (w *Writer) membershipOf(id int64) membership {
	var m membership
	w.get(`
		SELECT c.id, c.fingerprint, k.id, k.canonical, k.size
		FROM page p JOIN content c ON c.id = p.content JOIN class k ON k.id = c.class
		WHERE p.id = ?`, args{id}, &m.content, &m.fingerprint, &m.class, &m.canonical, &m.size)
	return m
}

// classify puts a saved page in the class of its document, and reports whether
// it has arrived there as a copy.
func (w *Writer) classify(p, before *page, doc *visit.Document) (isCopy bool) {
	var m membership
	if before.text != 0 {
		m = w.membershipOf(p.id)
	}
	switch {
	case m.class != 0 && m.fingerprint == int64(doc.Fingerprint):
		if p.noindex != before.noindex || p.declared != before.declared {
			w.reconsiderMember(p.id)
		}
		return false
	case m.canonical == p.id && doc.Fingerprint != 0 && w.keepCrown(p, m, doc, p.text == before.text):
		return false
	case m.class != 0:
		w.leaveClass(p.id, "the canonical's content changed")
	}
	if doc.Fingerprint == 0 {
		return false
	}
	return w.joinClass(p, doc) && before.text == 0
}

// joinClass adds a page that has no class, and reports whether it met other members.
func (w *Writer) joinClass(p *page, doc *visit.Document) bool {
	var content, class int64
	if !w.get(`SELECT id, class FROM content WHERE fingerprint = ?`, args{int64(doc.Fingerprint)}, &content, &class) {
		var similarity float64
		class, similarity = w.nearestClass(doc.Sketch)
		if class == 0 {
			class = w.nextClassID()
			content = w.addContent(doc, class, 1)
			w.exec(`UPDATE OR FAIL page SET content = ? WHERE id = ?`, content, p.id)
			w.foundClass(class, p.id, p.url, content, 1, doc.Sketch)
			return false
		}
		content = w.addContent(doc, class, similarity)
	}
	w.exec(`UPDATE OR FAIL page SET content = ? WHERE id = ?`, content, p.id)
	w.exec(`UPDATE OR FAIL class SET size = size + 1 WHERE id = ?`, class)
	w.challenge(class, p.id)
	return true
}

func (w *Writer) addContent(doc *visit.Document, class int64, similarity float64) int64 {
	return w.insert(`INSERT OR FAIL INTO content (fingerprint, class, similarity, sketch) VALUES (?, ?, ?, ?)`,
		int64(doc.Fingerprint), class, similarity, []byte(doc.Sketch))
}

func (w *Writer) nextClassID() int64 { return w.number(`SELECT max(id) FROM class`) + 1 }

func (w *Writer) foundClass(class, canonical int64, url string, content, size int64, sketch dedup.Sketch) {
	w.exec(`INSERT OR FAIL INTO class VALUES (?, ?, ?, ?, ?)`, class, canonical, content, classCode(url), size)
	w.near.add(class, sketch)
}

// leaveClass takes a page out of its class, if it has one. A canonical is
// succeeded, with why as the reason.
func (w *Writer) leaveClass(id int64, why string) {
	m := w.membershipOf(id)
	if m.class == 0 {
		return
	}
	w.exec(`UPDATE page SET content = NULL WHERE id = ?`, id)
	if m.size == 1 {
		w.near.remove(m.class, w.sketchOf(m.content))
		w.exec(`DELETE FROM class WHERE id = ?`, m.class)
	} else {
		w.exec(`UPDATE class SET size = size - 1 WHERE id = ?`, m.class)
		if m.canonical == id {
			w.heirs[w.crown(m.class, dedup.Heir(w.members(m.class)).ID, why, 0)] = true
		}
	}
	w.freeContent(m.content)
}

// keepCrown lets a canonical stay one through an edit that leaves it a near
// duplicate of its former self, and reports whether it did. Otherwise a fixed
// typo would make the original a copy of its stale mirror.
func (w *Writer) keepCrown(p *page, m membership, doc *visit.Document, sameText bool) bool {
	if m.size == 1 || !w.settings.Dedup.Near {
		return false
	}
	if !sameText && dedup.Similarity(w.sketchOf(m.content), doc.Sketch) < w.settings.Dedup.NearThreshold {
		return false
	}
	var content, class int64
	if !w.get(`SELECT id, class FROM content WHERE fingerprint = ?`, args{int64(doc.Fingerprint)}, &content, &class) {
		content = w.addContent(doc, m.class, 1)
	} else if class != m.class {
		return false
	}
	w.exec(`UPDATE page SET content = ? WHERE id = ?`, content, p.id)
	w.recenter(m.class, content, 0)
	w.freeContent(m.content)
	w.reconsiderMember(p.id)
	return true
}

func (w *Writer) freeContent(id int64) {
	w.exec(`DELETE FROM content WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM page WHERE content = ?1)`, id)
}

// recenter makes a content the one that a class is measured against. The
// contents that are not near it leave, and find or found other classes.
func (w *Writer) recenter(class, center int64, nesting int) {
	former := w.number(`SELECT content FROM class WHERE id = ?`, class)
	if former == center {
		return
	}
	sketch := w.sketchOf(center)
	w.near.remove(class, w.sketchOf(former))
	w.near.add(class, sketch)
	w.exec(`UPDATE class SET content = ? WHERE id = ?`, center, class)

	var strays []int64
	for _, content := range w.ids(`
		SELECT id FROM content WHERE class = ? AND EXISTS (SELECT 1 FROM page WHERE content = content.id)`, class) {
		similarity := 1.0
		if content != center {
			similarity = w.similarity(sketch, w.sketchOf(content))
		}
		if similarity > 0 {
			w.exec(`UPDATE content SET similarity = ? WHERE id = ?`, similarity, content)
			continue
		}
		strays = append(strays, content)
		w.exec(`UPDATE content SET class = 0 WHERE id = ?`, content)
		w.exec(`UPDATE class SET size = size - (SELECT count(*) FROM page WHERE content = ?) WHERE id = ?`, content, class)
	}
	for _, content := range strays {
		w.rehome(content, nesting)
	}
}

// rehome finds a class for a content that has pages but no class.
func (w *Writer) rehome(content int64, nesting int) {
	sketch := w.sketchOf(content)
	size := w.number(`SELECT count(*) FROM page WHERE content = ?`, content)
	if class, similarity := w.nearestClass(sketch); class != 0 {
		w.exec(`UPDATE content SET class = ?, similarity = ? WHERE id = ?`, class, similarity, content)
		w.exec(`UPDATE class SET size = size + ? WHERE id = ?`, size, class)
		w.holdElection(class, nesting+1)
		return
	}
	class := w.nextClassID()
	w.exec(`UPDATE content SET class = ?, similarity = 1 WHERE id = ?`, class, content)
	if members := w.members(class); len(members) > 0 {
		heir := w.load(dedup.Heir(members).ID)
		w.foundClass(class, heir.id, heir.url, content, size, sketch)
		w.touch(heir.id)
	}
}
