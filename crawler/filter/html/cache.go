package html

import (
	"fmt"
	"sync"
)

// A Cache holds a Filter for each pair of selector lists that it was asked for,
// for a crawl whose pages have selectors of their own. The zero value is ready,
// and it is safe for concurrent use.
type Cache struct {
	// Prepare, unless nil, is called for each new Filter before it is used.
	Prepare func(*Filter) error

	filters sync.Map // of *Filter
	once    sync.Once
	shared  *shared
}

// Get returns what New does, but compiles each pair of lists only once.
func (c *Cache) Get(include, exclude []string) (*Filter, error) {
	key := fmt.Sprintf("%q%q", include, exclude)
	if f, ok := c.filters.Load(key); ok {
		return f.(*Filter), nil
	}
	c.once.Do(func() { c.shared = newShared() })
	f, err := c.shared.filter(include, exclude)
	if err == nil && c.Prepare != nil {
		err = c.Prepare(f)
	}
	if err != nil {
		return nil, err
	}
	c.filters.Store(key, f)
	return f, nil
}
