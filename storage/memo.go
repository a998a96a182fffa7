package storage

import "encoding/json"

// memoName names a value in the memo table. Values are JSON.
type memoName string

const (
	memoScope    memoName = "scope"     // the settings under which URLs were last judged
	memoLayers   memoName = "layers"    // the settings under which pages were last planned
	memoRobots   memoName = "robots"    // the settings under which robots.txt was last applied
	memoSettings memoName = "settings"  // the YAML of the last writer, for reports to judge by
	memoTerms    memoName = "terms"     // scheduler.Terms
	memoRanked   memoName = "ranked"    // the damping of the stored ranks; null once the graph has changed
	memoRankedAt memoName = "ranked_at" // when the rank job last ended
	memoArrivals memoName = "arrivals"  // the last page.arrival given out
	memoIndexed  memoName = "indexed"   // nearIndex.written
	memoPruned   memoName = "pruned"    // the id up to which the change log has been thinned
)

// recall returns a remembered value, or the zero value.
func recall[T any](s *session, name memoName) T {
	var (
		value T
		text  string
	)
	if s.get(`SELECT value FROM memo WHERE name = ?`, args{name}, &text) {
		s.fail(json.Unmarshal([]byte(text), &value))
	}
	return value
}

func remember[T any](s *session, name memoName, value T) {
	text, err := json.Marshal(value)
	s.fail(err)
	s.exec(`INSERT INTO memo VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2 WHERE value <> ?2`, name, string(text))
}
