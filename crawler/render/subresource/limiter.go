package subresource

import (
	"context"
	"sync"
)

// limiter bounds how many hold a key at a time, and admits the others in the order
// of their arrival. Its zero value is ready, and it is safe for concurrent use.
type limiter struct {
	mu   sync.Mutex
	keys map[string]*semaphore
}

type semaphore struct {
	slots chan struct{}
	users int // that hold a place or wait for one
}

// acquire waits for one of a key's slots. A new limit applies once nobody uses the key.
func (l *limiter) acquire(ctx context.Context, key string, limit int) (release func(), err error) {
	s := l.enter(key, limit)
	select {
	case s.slots <- struct{}{}:
		return func() {
			<-s.slots
			l.leave(key, s)
		}, nil
	case <-ctx.Done():
		l.leave(key, s)
		return nil, ctx.Err()
	}
}

func (l *limiter) enter(key string, limit int) *semaphore {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.keys == nil {
		l.keys = map[string]*semaphore{}
	}
	if l.keys[key] == nil {
		l.keys[key] = &semaphore{slots: make(chan struct{}, max(limit, 1))}
	}
	l.keys[key].users++
	return l.keys[key]
}

func (l *limiter) leave(key string, s *semaphore) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if s.users--; s.users == 0 {
		delete(l.keys, key)
	}
}
