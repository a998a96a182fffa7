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
	var sketch dedup.Sketch
	w.get(`SELECT sketch FROM content WHERE id = ?`, args{content}, &sketch)
	return sketch
}

// neighbourhood is what the index holds under a sketch's keys.
type neighbourhood struct {
	classes  []int64
	openKeys []int64 // those with room for one more class
}

func (w *Writer) neighbourhoodOf(sketch dedup.Sketch) (n neighbourhood) {
	if !w.settings.Dedup.Near {
		return n
	}
	keys := bandKeys(sketch)
	taken := make([]int, len(keys))
	for scan := range w.rows(`SELECT keys.key, class FROM json_each(?) keys JOIN band ON band.key = value`, jsonNumbers(keys)) {
		var i, class int64
		scan(&i, &class)
		taken[i]++
		n.classes = append(n.classes, class)
	}
	slices.Sort(n.classes)
	n.classes = slices.Compact(n.classes)
	for i, key := range keys {
		if taken[i] < classesPerKey {
			n.openKeys = append(n.openKeys, key)
		}
	}
	return n
}

// nearestClass returns the class whose canonical is most like a sketch, or 0 if none is near.
func (w *Writer) nearestClass(sketch dedup.Sketch, n neighbourhood) (class int64, similarity float64) {
	for _, candidate := range n.classes {
		var other dedup.Sketch
		w.get(`SELECT sketch FROM class k JOIN content c ON c.id = k.content WHERE k.id = ?`, args{candidate}, &other)
		if s := w.similarity(sketch, other); s > similarity {
			class, similarity = candidate, s
		}
	}
	return class, similarity
}

func (w *Writer) index(class int64, n neighbourhood) {
	if len(n.openKeys) > 0 {
		w.exec(`INSERT OR IGNORE INTO band SELECT value, ? FROM json_each(?)`, class, jsonNumbers(n.openKeys))
	}
}

func (w *Writer) unindex(class int64, sketch dedup.Sketch) {
	w.exec(`DELETE FROM band WHERE class = ? AND key IN (SELECT value FROM json_each(?))`, class, jsonNumbers(bandKeys(sketch)))
}

// bandKeys cuts a sketch's keys to the six bytes that SQLite then stores: a
// chance match costs only a comparison.
func bandKeys(sketch dedup.Sketch) []int64 {
	whole := sketch.Keys()
	keys := make([]int64, len(whole))
	for i, key := range whole {
		keys[i] = int64(key) >> 16
	}
	return keys
}

func jsonNumbers(numbers []int64) string {
	list := append(make([]byte, 0, 16*len(numbers)+2), '[')
	for i, n := range numbers {
		if i > 0 {
			list = append(list, ',')
		}
		list = strconv.AppendInt(list, n, 10)
	}
	return string(append(list, ']'))
}
