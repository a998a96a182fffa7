// Package worker makes one visit: it fetches a task's URL, renders the page if it needs that, and
// has the body analysed. It needs no database, so the same code runs in a crawl and behind a broker.
//
// Its names are not promised to other programs.
package worker

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler/fetch"
	"github.com/tiercel-crawler/tiercel/crawler/worker/analysis"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

const (
	// A buffer larger than maxPooledBuffer is not reused, so that one huge page does not hold memory for good.
	maxPooledBuffer = 1 << 20
	// A server may hang up on a download that has waited for memory for longer than harmlessWait.
	harmlessWait = time.Second
)

// Visitor turns a task into a visit. It is safe for concurrent use.
type Visitor struct {
	settings   *config.Config
	fetcher    *fetch.Fetcher
	analyser   *analysis.Analyser
	renderer   *renderer // nil without a browser
	normalizer *weburl.Normalizer
	exact      *weburl.Normalizer // drops no parameter
	buffers    sync.Pool          // of *[]byte
}

// New returns a Visitor without a browser; see [Visitor.StartBrowser].
func New(settings *config.Config, network fetch.Options) (*Visitor, error) {
	analyser, err := analysis.New(settings)
	if err != nil {
		return nil, err
	}
	fetcher, err := fetch.New(settings.Fetch, network)
	if err != nil {
		return nil, &config.Error{Err: err}
	}
	return &Visitor{
		settings: settings, fetcher: fetcher, analyser: analyser,
		normalizer: weburl.NewNormalizer(settings.Scope.DropParams),
		exact:      weburl.NewNormalizer(nil),
		buffers:    sync.Pool{New: func() any { return new([]byte) }},
	}, nil
}

// Analyser returns what reads the Visitor's bodies, which can read stored ones too.
func (vr *Visitor) Analyser() *analysis.Analyser { return vr.analyser }

// Close ends the browser and the connections.
func (vr *Visitor) Close() {
	if vr.renderer != nil {
		vr.renderer.browsers.Close()
	}
	vr.fetcher.Close()
	vr.analyser.Close()
}

// Visit fetches a task's URL and analyses the response. It returns nil if ctx
// ends first, or if the download broke off because this machine was short of memory.
func (vr *Visitor) Visit(ctx context.Context, task visit.Task) (v *visit.Visit) {
	v = &visit.Visit{URL: task.URL, Started: time.Now()}
	download, memory := vr.analyser.NewLeases()
	defer func() {
		if v == nil {
			memory.Release()
		} else {
			v.Elapsed = time.Since(v.Started)
			memory.KeepUntilDone(ctx, int64(v.Size()))
		}
		download.Release()
	}()
	defer analysis.FailOnPanic(v)
	buffer := vr.buffers.Get().(*[]byte)
	defer func() {
		if cap(*buffer) <= maxPooledBuffer {
			vr.buffers.Put(buffer)
		}
	}()

	isDocument := false
	var waited time.Duration
	err := vr.get(ctx, v, task, fetch.Request{
		Method: task.Want.Method(),
		URL:    cmp.Or(task.ExactURL, task.URL), ETag: task.ETag, LastModified: task.LastModified,
		Cookie: task.Cookies.Header(task.URL, v.Started), AllowPrivate: task.AllowPrivate, PlainLoginHosts: task.PlainLoginHosts,
		Reserve: func(bytes int64) error {
			defer func(start time.Time) { waited += time.Since(start) }(time.Now())
			return download.Grow(ctx, bytes)
		},
	}, func(r *fetch.Response) (err error) {
		if !vr.readStatus(v, r) {
			return nil
		}
		if isDocument, err = vr.readBody(v, r, task); isDocument {
			isDocument, err = vr.readDocument(v, r, task, buffer)
		}
		return err
	})
	if err == nil && isDocument {
		err = vr.analyser.Analyse(ctx, v, task, *buffer, memory)
	} else if err == nil {
		err = memory.GrowTo(ctx, int64(v.Size()))
	}
	if err == nil {
		err = vr.maskFile(ctx, v, task, *buffer, memory)
	}
	if err == nil {
		err = vr.renderIfNeeded(ctx, v, task, *buffer, memory)
	}
	if err == nil {
		return v
	}
	brokeOffWhileWaiting := waited > harmlessWait && outcomeOf(err) == visit.Failed
	if ctx.Err() != nil || brokeOffWhileWaiting {
		return nil
	}
	v.Outcome, v.Reason, v.Robots = outcomeOf(err), err.Error(), nil
	return v
}

// get makes a task's own request. Where pages are rendered, it shares its host's limit with theirs.
func (vr *Visitor) get(ctx context.Context, v *visit.Visit, task visit.Task, request fetch.Request, consume func(*fetch.Response) error) error {
	if vr.renderer == nil || task.Render.Rules.PerHost == 0 {
		return vr.fetcher.Get(ctx, request, consume)
	}
	release, err := vr.renderer.loader.Admit(ctx, task)
	if err != nil {
		return err
	}
	defer release()
	v.Started = time.Now()
	if err = vr.fetcher.Get(ctx, request, consume); err == nil && task.Want == visit.WantRobots {
		vr.renderer.loader.NoteRobots(v)
	}
	return err
}

func outcomeOf(err error) visit.Outcome {
	failure, ok := errors.AsType[*fetch.Error](err)
	switch {
	case !ok || failure.Kind == fetch.Interrupted:
		return visit.Failed
	case failure.Kind == fetch.Unreachable:
		return visit.HostFailed
	case failure.Kind == fetch.Private:
		return visit.Private
	}
	return visit.Unusable
}
