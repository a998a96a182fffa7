package storage

import (
	"net/http"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/visit"
)

func (w *Writer) storeResponse(p *page, v *visit.Visit) {
	var body, oldBody int64
	if v.Body != nil {
		if body = w.number(`SELECT id FROM body WHERE hash = ?`, v.Body.Hash[:]); body == 0 {
			body = w.insert(`INSERT OR FAIL INTO body (hash, packed) VALUES (?, ?)`, v.Body.Hash[:], v.Body.Packed)
		}
	}
	if p.state == stateOK {
		oldBody = w.number(`SELECT body FROM response WHERE page = ?`, p.id)
	}
	var header strings.Builder
	w.fail(v.Header.Write(&header))
	w.exec(`REPLACE INTO response VALUES (?, ?, ?, ?, ?, ?, ?, nullif(?, 0))`, p.id, p.visitedAt, v.Status,
		header.String(), v.Header.Get("ETag"), v.Header.Get("Last-Modified"), int64(v.Digest), body)
	w.freeBody(oldBody)
}

// refreshResponse takes the validators of a response that brought the stored body again.
func (w *Writer) refreshResponse(p *page, v *visit.Visit) {
	if v.Status != http.StatusNotModified {
		w.exec(`UPDATE response SET etag = ?2, last_modified = ?3 WHERE page = ?1 AND (etag <> ?2 OR last_modified <> ?3)`,
			p.id, v.Header.Get("ETag"), v.Header.Get("Last-Modified"))
	}
}

func (w *Writer) dropResponse(id int64) {
	body := w.number(`SELECT body FROM response WHERE page = ?`, id)
	w.exec(`DELETE FROM response WHERE page = ?`, id)
	w.freeBody(body)
}

func (w *Writer) freeBody(id int64) {
	if id != 0 {
		w.exec(`DELETE FROM body WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM response WHERE body = ?1)`, id)
	}
}
