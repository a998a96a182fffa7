// Package pdfium extracts positioned text from PDFs with PDFium, which runs as
// WebAssembly. Each file gets a fresh instance that has no access to files or
// the network, and is bounded in memory and time.
package pdfium

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/tiercel-crawler/tiercel/crawler/filter/limit"
)

// Limits bound the work for one file.
type Limits struct {
	Pages    int
	Text     int           // characters
	Memory   int           // bytes, on top of the file's own
	Time     time.Duration // for the whole file
	PageTime time.Duration // for opening the file, and for each page
}

// An Engine reads PDFs. It costs nothing until the first one, and is safe for concurrent use.
type Engine struct {
	limits Limits

	mu    sync.Mutex
	cache wazero.CompilationCache // nil until the first PDF
	idle  []*sandbox
}

// NewEngine returns an Engine, which the caller must close.
func NewEngine(limits Limits) *Engine { return &Engine{limits: limits} }

// ErrEncrypted is the error for a PDF that does not open without a password.
var ErrEncrypted = errors.New("the PDF is encrypted, and does not open without a password")

func tooSlow(what string, allowed time.Duration) error {
	return limit.Timeout{What: what, Allowed: allowed}
}

// Extract returns the text of a PDF. Its errors are worded as a page's reason.
func (e *Engine) Extract(ctx context.Context, data []byte) (*File, error) {
	s, err := e.acquire()
	if err != nil {
		return nil, fmt.Errorf("the PDF reader could not start: %w", err)
	}
	defer e.release(s)
	s.memory.limit, s.memory.exhausted = e.limits.Memory+len(data), false

	defer context.AfterFunc(ctx, func() { s.stop(ctx.Err()) })()
	fileTimer := time.AfterFunc(e.limits.Time, func() { s.stop(tooSlow("the PDF", e.limits.Time)) })
	defer fileTimer.Stop()
	pageTimer := time.AfterFunc(e.limits.PageTime, func() { s.stop(tooSlow("a page of the PDF", e.limits.PageTime)) })
	defer pageTimer.Stop()

	file, err := s.extract(data, e.limits, func() { pageTimer.Reset(e.limits.PageTime) })
	switch {
	case s.ctx.Err() != nil:
		return nil, context.Cause(s.ctx)
	case s.memory.exhausted: // PDFium may have gone on without what did not fit
		return nil, limit.Errorf("reading the PDF takes more memory than the limit of %d MiB", e.limits.Memory>>20)
	}
	return file, err
}

// Close frees the compiled code. No call of Extract may be in progress; a later one loads it again.
func (e *Engine) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	var err error
	for _, s := range e.idle {
		err = errors.Join(err, s.close())
	}
	if e.cache != nil {
		err = errors.Join(err, e.cache.Close(context.Background()))
	}
	e.idle, e.cache = nil, nil
	return err
}

// acquire holds the lock while it compiles, so that files that arrive together compile once.
func (e *Engine) acquire() (*sandbox, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for len(e.idle) > 0 {
		s := e.idle[len(e.idle)-1]
		e.idle = e.idle[:len(e.idle)-1]
		if s.ctx.Err() == nil {
			return s, nil
		}
		_ = s.close() // it was stopped, and has nothing left to lose
	}
	if e.cache != nil {
		return newSandbox(e.cache)
	}
	defer debug.FreeOSMemory() // compiling leaves hundreds of megabytes of garbage
	if s, err := e.startWithDiskCache(); err == nil {
		return s, nil
	}
	// A cache folder that is missing, full or read-only costs only the time to compile.
	e.cache = wazero.NewCompilationCache()
	return newSandbox(e.cache)
}

func (e *Engine) release(s *sandbox) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.idle = append(e.idle, s)
}

// startWithDiskCache keeps the compiled module between runs, as compiling takes seconds.
func (e *Engine) startWithDiskCache() (*sandbox, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	dir = filepath.Join(dir, "tiercel", "pdfium")
	cache, err := wazero.NewCompilationCacheWithDir(dir)
	if err != nil {
		return nil, err
	}
	// Processes that start together wait for one to compile. Without the lock they would only do it twice.
	unlock := lockWithin(filepath.Join(dir, "lock"), time.Minute)
	defer unlock()

	s, err := newSandbox(cache)
	if err == nil {
		e.cache = cache
	}
	return s, err
}

// lockWithin locks a file, or gives up. It waits in the system and does not poll,
// because a simulated clock stands still while others wait for the Engine's mutex.
func lockWithin(path string, patience time.Duration) (unlock func()) {
	locked, done := make(chan struct{}), make(chan struct{})
	go func() {
		lock := flock.New(path)
		defer lock.Close()
		_ = lock.Lock() // the caller can do without it
		close(locked)
		<-done
	}()
	select {
	case <-locked:
	case <-time.After(patience):
	}
	return func() { close(done) }
}

// A sandbox is a WebAssembly runtime that reads one file at a time.
//
// It is stopped for good through its context. go-pdfium's Kill is of no use
// here: it would unmap the memory under code that is still running.
type sandbox struct {
	ctx    context.Context
	stop   context.CancelCauseFunc
	pool   pdfium.Pool
	memory memory
}

func newSandbox(cache wazero.CompilationCache) (*sandbox, error) {
	s := new(sandbox)
	s.ctx, s.stop = context.WithCancelCause(context.Background())
	ctx := experimental.WithMemoryAllocator(s.ctx, experimental.MemoryAllocatorFunc(
		func(_, _ uint64) experimental.LinearMemory { return &s.memory }))
	var err error
	s.pool, err = webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(ctx, min(runtime.GOMAXPROCS(0), 4)),
		MaxTotal: 1,
		FSConfig: wazero.NewFSConfig(), // the default mounts the whole disk
		Stdout:   io.Discard,
		Stderr:   io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithCloseOnContextDone(true).
			WithCompilationCache(cache),
	})
	return s, err
}

func (s *sandbox) extract(data []byte, limits Limits, progress func()) (*File, error) {
	if err := s.memory.reserve(); err != nil {
		return nil, fmt.Errorf("the PDF reader got no memory: %w", err)
	}
	defer s.memory.release()
	instance, err := s.pool.GetInstanceWithContext(s.ctx)
	if err != nil {
		return nil, fmt.Errorf("the PDF reader could not start: %w", err)
	}
	defer instance.Close()
	return readFile(instance, data, limits, progress)
}

func (s *sandbox) close() error {
	defer s.stop(nil)
	return s.pool.Close()
}
