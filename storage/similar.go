package storage

import "github.com/tiercel-crawler/tiercel/dedup"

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

// nearestClass returns the class whose canonical is most like a sketch, or 0 if none is near.
func (w *Writer) nearestClass(sketch dedup.Sketch) (class int64, similarity float64) {
	if !w.settings.Dedup.Near {
		return 0, 0
	}
	for _, candidate := range w.near.candidates(sketch) {
		var other dedup.Sketch
		w.get(`SELECT sketch FROM class k JOIN content c ON c.id = k.content WHERE k.id = ?`, args{candidate}, &other)
		if s := w.similarity(sketch, other); s > similarity {
			class, similarity = candidate, s
		}
	}
	return class, similarity
}
