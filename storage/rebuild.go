package storage

import (
	"bufio"
	"context"
	"math"
	"net/http"
	"net/textproto"
	"slices"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// Stored is a page's stored response. The analysis sets Document.
type Stored struct {
	URL      string
	Header   http.Header
	Packed   []byte
	Document *visit.Document
}

// Rebuild has every stored response analysed again, a few at a time, and forms
// the classes anew. Canonicals go first, so they stay where the rules allow. It
// is one transaction: if it is interrupted, nothing has happened.
func (w *Writer) Rebuild(ctx context.Context, analyse func([]Stored) error) (pages int, err error) {
	const batchSize = 64
	err = w.update(func() {
		order := w.ids(`
			SELECT p.id FROM page p JOIN response r ON r.page = p.id
			LEFT JOIN content c ON c.id = p.content LEFT JOIN class k ON k.id = c.class
			WHERE r.body IS NOT NULL ORDER BY k.canonical IS p.id DESC, p.arrival`)
		pages = len(order)
		settings := w.withRankSettings()
		settings.Content, settings.Dedup = w.settings.Content, w.settings.Dedup
		w.storeSettings(settings)
		w.near.clear()
		w.script(`DELETE FROM class; DELETE FROM content;
			UPDATE page SET content = NULL WHERE content IS NOT NULL`)
		for ids := range slices.Chunk(order, batchSize) {
			batch := w.readStored(ids)
			if w.fail(ctx.Err()); w.err != nil {
				return
			}
			if w.fail(analyse(batch)); w.err != nil {
				return
			}
			for i, id := range ids {
				w.reanalyse(id, batch[i].Document)
			}
		}
		w.electBetween(0, math.MaxInt64)
	})
	return pages, err
}

func (w *Writer) readStored(ids []int64) []Stored {
	batch := make([]Stored, len(ids))
	for i, id := range ids {
		var header string
		w.get(`SELECT url, header, packed FROM page p JOIN response r ON r.page = p.id JOIN body b ON b.id = r.body WHERE p.id = ?`,
			args{id}, &batch[i].URL, &header, &batch[i].Packed)
		parsed, err := textproto.NewReader(bufio.NewReader(strings.NewReader(header + "\r\n"))).ReadMIMEHeader()
		w.fail(err)
		batch[i].Header = http.Header(parsed)
	}
	return batch
}

// reanalyse replaces a page's analysis. That is no change of the page.
func (w *Writer) reanalyse(id int64, doc *visit.Document) {
	var saved *page
	w.edit(id, func(p *page) {
		saved = p
		if outcome, reason := w.symptom(p, doc); outcome != visit.Fetched {
			w.turnInto(p, stateError, reason)
			return
		}
		reason, text := p.reason, p.text
		w.storeAnalysis(p, doc)
		if p.text != text { // its former text was read by other rules, so a diff would blame the site
			w.looseTexts, p.oldText = append(w.looseTexts, p.oldText), 0
		}
		if p.failures > 0 || p.hold != holdNone {
			p.reason = reason
		}
	})
	w.touch(id)
	if w.err == nil && saved.text != 0 {
		w.joinClass(saved, doc)
	}
}
