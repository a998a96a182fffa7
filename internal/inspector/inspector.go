// Package inspector serves a crawl as web pages and as Prometheus metrics. It
// needs no JavaScript, and shows crawled text only as text.
package inspector

import (
	"context"
	"embed"
	"html/template"
	"log/slog"
	"net/http"
	"sync"

	"github.com/tiercel-crawler/tiercel/internal/report"
	"github.com/tiercel-crawler/tiercel/storage"
)

//go:embed static templates
var files embed.FS

// Options sets up an inspector.
type Options struct {
	// Name is what the screens call the crawl.
	Name   string
	Access Access
	Logger *slog.Logger
}

type inspector struct {
	Options
	db        *storage.DB
	templates map[string]*template.Template

	// What takes a pass over the whole crawl.
	status   *cache[*report.Status]
	activity *cache[report.Activity]
	hosts    *cache[[]report.Host]
	index    *cache[[]storage.Match]
	checks   map[string]*cache[report.Check]
}

// New returns the inspector of a crawl. Its work in the background ends with ctx.
func New(ctx context.Context, db *storage.DB, opts Options) http.Handler {
	in := &inspector{
		Options:   opts,
		db:        db,
		templates: parseTemplates(),
		status:    newCache(ctx, db, report.ReadStatus),
		activity:  newCache(ctx, db, report.ReadActivity),
		hosts:     newCache(ctx, db, report.Hosts),
		index:     newCache(ctx, db, updateIndex),
		checks:    map[string]*cache[report.Check]{},
	}
	var oneCheck sync.Mutex // together they would take every core from a crawl
	for _, check := range report.Checks() {
		in.checks[check.Name] = newCache(ctx, db, func(ctx context.Context, db *storage.DB) (report.Check, error) {
			oneCheck.Lock()
			defer oneCheck.Unlock()
			return check.Run(ctx, db, report.Window{Limit: maxFindings})
		})
	}

	mux := http.NewServeMux()
	mux.Handle("GET /{$}", in.serve(in.overview))
	mux.Handle("GET /pages", in.serve(in.pages))
	mux.Handle("GET /page", in.serve(in.page))
	mux.Handle("GET /classes", in.serve(in.classes))
	mux.Handle("GET /class", in.serve(in.class))
	mux.Handle("GET /audit", in.serve(in.audit))
	mux.Handle("GET /audit/{check}", in.serve(in.findings))
	mux.Handle("GET /hosts", in.serve(in.hostList))
	mux.Handle("GET /search", in.serve(in.search))
	mux.HandleFunc("GET /metrics", in.metrics)
	mux.Handle("GET /", in.serve(func(*http.Request) (screen, error) { return screen{}, errNoScreen }))

	// The form that asks for the token needs the style sheet too.
	public := http.NewServeMux()
	public.HandleFunc("GET /static/{file}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, files, "static/"+r.PathValue("file"))
	})
	public.Handle("/", in.requireToken(mux))
	return withSafetyHeaders(opts.Access.checkHost(public))
}
