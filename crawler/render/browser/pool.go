package browser

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler/render/cdp"
	"github.com/tiercel-crawler/tiercel/crawler/render/chromium"
)

const (
	// pagesPerBrowser is how many pages a browser renders before it is replaced, as browsers leak memory.
	pagesPerBrowser = 200
	// idleLife is how long a browser without work is kept.
	idleLife = time.Minute
)

// Options sets up a Pool.
type Options struct {
	// Path is that of the browser. If it is empty, one is looked for.
	Path      string
	UserAgent string
	// SecretVariables are left out of the browsers' environment.
	SecretVariables []string
	// Size is the most pages that are rendered at a time.
	Size int
	// MaxHTML is the size in bytes of the largest rendered page.
	MaxHTML int64
}

// Pool starts browsers as they are needed, and ends those that are idle or worn.
// It is safe for concurrent use.
type Pool struct {
	opts      Options
	longPolls longPolls
	slots     chan struct{}
	closing   sync.WaitGroup // counts the browsers that have not ended

	mu   sync.Mutex
	idle []*instance // the last is the one that was used last
}

// instance is a browser that intercepts all requests.
type instance struct {
	*chromium.Process
	pages  int
	expiry *time.Timer // runs while it is idle
}

// NewPool starts a first browser, to see that it works. The caller must close the pool.
func NewPool(ctx context.Context, opts Options) (*Pool, error) {
	var err error
	if opts.Path, err = chromium.Find(opts.Path); err != nil {
		return nil, err
	}
	p := &Pool{opts: opts, longPolls: newLongPolls(), slots: make(chan struct{}, opts.Size)}
	first, err := p.start(ctx)
	if err != nil {
		return nil, err
	}
	p.put(first)
	return p, nil
}

// Close ends all browsers. No call of Render may be under way.
func (p *Pool) Close() {
	for b := p.takeIdle(); b != nil; b = p.takeIdle() {
		p.discard(b)
	}
	p.closing.Wait()
}

// Render waits for a free browser and renders a page in it. An error is fit to be the page's reason.
func (p *Pool) Render(ctx context.Context, page Page) (*Result, error) {
	select {
	case p.slots <- struct{}{}:
		defer func() { <-p.slots }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	b, err := p.take(ctx)
	if err != nil {
		return nil, err
	}
	reusable := false
	defer func() {
		b.pages++
		if reusable && b.pages < pagesPerBrowser {
			p.put(b)
		} else {
			p.discard(b)
		}
	}()
	t := newTab(b.Process, page, p.opts.MaxHTML, p.longPolls)
	result, err := t.render(ctx)
	reusable = t.close() == nil
	return result, err
}

func (p *Pool) take(ctx context.Context) (*instance, error) {
	for b := p.takeIdle(); b != nil; b = p.takeIdle() {
		select {
		case <-b.Done():
			p.discard(b)
		default:
			return b, nil
		}
	}
	return p.start(ctx)
}

func (p *Pool) start(ctx context.Context) (*instance, error) {
	// JSON takes up to six bytes for one, and a request's body is sent twice over.
	maxMessage := int(min(6*p.opts.MaxHTML+32<<20, 1<<30))
	process, err := chromium.Start(ctx, chromium.Options{
		Path: p.opts.Path, UserAgent: p.opts.UserAgent, SecretVariables: p.opts.SecretVariables, MaxMessage: maxMessage,
	})
	if err != nil {
		return nil, err
	}
	// On a page's own session, the requests of its frames and workers would slip by.
	if err := process.Call(ctx, "", "Fetch.enable", cdp.Params{}, nil); err != nil {
		process.Close()
		return nil, fmt.Errorf("the browser %s cannot intercept requests: %w", p.opts.Path, err)
	}
	p.closing.Add(1)
	return &instance{Process: process}, nil
}

func (p *Pool) discard(b *instance) {
	go func() {
		defer p.closing.Done()
		b.Close()
	}()
}

func (p *Pool) put(b *instance) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, b)
	b.expiry = time.AfterFunc(idleLife, func() { p.expire(b) })
}

func (p *Pool) takeIdle() *instance {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	b := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	b.expiry.Stop()
	return b
}

func (p *Pool) expire(b *instance) {
	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.Index(p.idle, b)
	if i >= 0 {
		p.idle = slices.Delete(p.idle, i, i+1)
		p.discard(b)
	}
}
