package sqlite

import "encoding/json"

// Meta names a value of type T that a crawl keeps about itself. Values are
// stored as JSON in the table _meta.
type Meta[T any] string

// Load returns the stored value, or the zero value if there is none.
func (name Meta[T]) Load(c *Conn) T {
	var (
		value T
		text  string
	)
	if c.Get(`SELECT value FROM _meta WHERE name = ?`, Args{string(name)}, &text) {
		c.Fail(json.Unmarshal([]byte(text), &value))
	}
	return value
}

// Store replaces the stored value.
func (name Meta[T]) Store(c *Conn, value T) {
	text, err := json.Marshal(value)
	c.Fail(err)
	c.Exec(`INSERT INTO _meta VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2 WHERE value <> ?2`, string(name), string(text))
}
