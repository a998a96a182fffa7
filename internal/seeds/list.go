package seeds

import (
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// List is the seeds that a command was given.
type List struct {
	Args   []string
	File   io.Reader   // or nil
	Report func(error) // gets each bad seed

	err error
}

// All yields the good seeds, once. Check Err afterwards.
func (l *List) All(n *weburl.Normalizer) iter.Seq[Seed] {
	return func(yield func(Seed) bool) {
		for i, arg := range l.Args {
			if seed, err := Parse(n, arg); err != nil {
				l.Report(fmt.Errorf("argument %d: %w", i+1, err))
			} else if !yield(seed) {
				return
			}
		}
		if l.File == nil {
			return
		}
		for seed, err := range Read(n, l.File) {
			_, isBadLine := errors.AsType[*LineError](err)
			switch {
			case isBadLine:
				l.Report(err)
			case err != nil:
				l.err = fmt.Errorf("read the seeds: %w", err)
			case !yield(seed):
				return
			}
		}
	}
}

// Err returns the error that kept the file from being read to its end.
func (l *List) Err() error { return l.err }
