package inspector

import (
	"bytes"
	"errors"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"path/filepath"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
)

var errNoScreen = errors.New("there is no such screen")

// screen is what a handler wants shown.
type screen struct {
	template string
	Title    string
	Section  string // the path of its entry in the menu
	Data     any
	Query    string // for the search box
	Locked   bool   // it must tell nothing of the crawl
	Running  bool   // a crawl holds the file
	pagers   []pager
	freshness
}

// counting stands in for a screen until its first result is ready.
func counting(title, section string) screen {
	return screen{template: "message", Title: title, Section: section, Data: "Counting. This screen will fill in by itself.", freshness: freshness{Reload: 1}}
}

// parseTemplates gives each screen its own copy of the layout and the shared parts.
func parseTemplates(command func(arguments ...string) string) map[string]*template.Template {
	shared := template.Must(template.New("layout.html").Funcs(functions(command)).ParseFS(files, "templates/shared/*.html"))
	names, _ := fs.Glob(files, "templates/*.html") // only a bad pattern is an error
	templates := map[string]*template.Template{}
	for _, name := range names {
		templates[strings.TrimSuffix(path.Base(name), ".html")] = template.Must(template.Must(shared.Clone()).ParseFS(files, name))
	}
	return templates
}

func (in *inspector) serve(show func(*openCrawl, *http.Request) (screen, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s, err := in.read(r, show)
		if err != nil {
			in.renderError(w, r, err)
			return
		}
		for _, p := range s.pagers {
			if p.isBeyondEnd() {
				http.Redirect(w, r, p.linkToEnd(), http.StatusFound)
				return
			}
		}
		in.render(w, r, http.StatusOK, s)
	})
}

// read has let go of the file by the time that the screen is sent.
func (in *inspector) read(r *http.Request, show func(*openCrawl, *http.Request) (screen, error)) (screen, error) {
	c, err := in.source.acquire()
	if err != nil {
		return screen{}, err
	}
	defer in.source.release(c)
	s, err := show(c, r)
	s.Running = c.db.Running()
	return s, err
}

func (in *inspector) renderError(w http.ResponseWriter, r *http.Request, err error) {
	const retrySeconds = 3
	s := screen{template: "message", Data: err.Error()}
	status := http.StatusInternalServerError
	_, noText := errors.AsType[*report.NoTextError](err)
	switch {
	case r.Context().Err() != nil: // the visitor has left
		return
	case noText, errors.Is(err, report.ErrNotFound), errors.Is(err, errNoScreen):
		s.Title, status = "Not found", http.StatusNotFound
	case errors.Is(err, fs.ErrNotExist):
		s.Title, s.Reload, status = "Waiting for a crawl", retrySeconds, http.StatusServiceUnavailable
	default:
		s.Title = "The crawl could not be read"
		in.Logger.Warn("the inspector could not read the crawl", "path", r.URL.Path, "error", err)
	}
	in.render(w, r, status, s)
}

func (in *inspector) render(w http.ResponseWriter, r *http.Request, status int, s screen) {
	var html bytes.Buffer
	err := in.templates[s.template].Execute(&html, struct {
		screen
		Name, Template string
		IsFramed       bool
	}{s, filepath.Base(in.Database), s.template, r.URL.Path == livePath})
	if err != nil {
		in.Logger.Warn("the inspector could not draw a screen", "path", r.URL.Path, "error", err)
		http.Error(w, "This screen could not be drawn; the log says why.", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if !s.Locked {
		keepOutOfHistoryCache(w, r)
	}
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // the visitor may have left
}

// keepOutOfHistoryCache has Back load a screen again. From the browser's cache it
// would come with its form as that was left, above a list that the form does not
// describe. Chromium keeps even a no-store page there until a cookie changes.
func keepOutOfHistoryCache(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	setCookie(w, r, "tiercel-screen", digest(withoutToken(r.URL))[:8])
}
