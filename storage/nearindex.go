package storage

import (
	"slices"
	"strconv"

	"github.com/tiercel-crawler/tiercel/dedup"
)

// classesPerKey bounds the work for a page, however many share its template.
const classesPerKey = 8

// similarity returns 0 for two sketches that are not near duplicates.
func (w *Writer) similarity(a, b dedup.Sketch) float64 {
	if s := dedup.Similarity(a, b); w.settings.Dedup.Near && s >= w.settings.Dedup.NearThreshold {
		return s
	}
	return 0
}

func (w *Writer) sketchOf(content int64) dedup.Sketch {
	var sketch []byte
	w.get(`SELECT sketch FROM content WHERE id = ?`, args{content}, &sketch)
	return sketch
}

// nearestClass returns the class whose canonical is most like a sketch, or 0 if none is near.
func (w *Writer) nearestClass(sketch dedup.Sketch) (class int64, similarity float64) {
	if !w.settings.Dedup.Near {
		return 0, 0
	}
	candidates := w.ids(`SELECT class FROM json_each(?) JOIN band ON band.key = value`, bandKeys(sketch))
	slices.Sort(candidates)
	for _, candidate := range slices.Compact(candidates) {
		var other []byte
		w.get(`SELECT sketch FROM class k JOIN content c ON c.id = k.content WHERE k.id = ?`, args{candidate}, &other)
		if s := w.similarity(sketch, other); s > similarity {
			class, similarity = candidate, s
		}
	}
	return class, similarity
}

func (w *Writer) index(class int64, sketch dedup.Sketch) {
	if w.settings.Dedup.Near {
		w.exec(`INSERT OR IGNORE INTO band SELECT value, ? FROM json_each(?)
			WHERE (SELECT count(*) FROM band WHERE band.key = value) < ?`, class, bandKeys(sketch), classesPerKey)
	}
}

func (w *Writer) unindex(class int64, sketch dedup.Sketch) {
	w.exec(`DELETE FROM band WHERE class = ? AND key IN (SELECT value FROM json_each(?))`, class, bandKeys(sketch))
}

// bandKeys returns a sketch's keys as a JSON array, cut to the six bytes that
// SQLite then stores: a chance match costs only a comparison.
func bandKeys(sketch dedup.Sketch) string {
	list := []byte{'['}
	for i, key := range sketch.Keys() {
		if i > 0 {
			list = append(list, ',')
		}
		list = strconv.AppendInt(list, int64(key)>>16, 10)
	}
	return string(append(list, ']'))
}
