package config

// setting is one row of a section's table of keys.
type setting struct {
	key     string
	applies reloadMode
	field   field
	help    string
}

// reloadMode says when an edit reaches a running crawl.
type reloadMode uint8

const (
	live reloadMode = iota
	onRestart
)

// maxCount is the upper bound of counts that have no natural one.
const maxCount = 1_000_000_000

// Keys returns every dotted key, in the order of printing.
func Keys() []string {
	var keys []string
	for _, s := range new(Config).settings() {
		keys = append(keys, s.key)
	}
	return keys
}

// sectionsOf returns the sections that hold a key, outermost first: "layers" and
// "layers.daily" for "layers.daily.interval".
func sectionsOf(key string) []string {
	var sections []string
	for i, c := range key {
		if c == '.' {
			sections = append(sections, key[:i])
		}
	}
	return sections
}
