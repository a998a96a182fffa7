package inspector

import (
	"bytes"
	"errors"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/report"
)

var errNoScreen = errors.New("there is no such screen")

// screen is what a handler wants shown.
type screen struct {
	template string
	Title    string
	Section  string // the path of its entry in the menu
	Data     any
	Query    string    // for the search box
	AsOf     time.Time // of the oldest cached result in it
	Reload   int       // seconds after which the browser loads it again
	Locked   bool      // it must tell nothing of the crawl
}

// counting stands in for a screen until its first result is ready.
func counting(title, section string) screen {
	return screen{template: "message", Title: title, Section: section, Data: "Counting. This screen will fill in by itself.", Reload: 1}
}

// parseTemplates gives each screen its own copy of the layout and the shared parts.
func parseTemplates() map[string]*template.Template {
	shared := template.Must(template.New("layout.html").Funcs(functions()).ParseFS(files, "templates/shared/*.html"))
	names, _ := fs.Glob(files, "templates/*.html") // only a bad pattern is an error
	templates := map[string]*template.Template{}
	for _, name := range names {
		templates[strings.TrimSuffix(path.Base(name), ".html")] = template.Must(template.Must(shared.Clone()).ParseFS(files, name))
	}
	return templates
}

func (in *inspector) serve(show func(*http.Request) (screen, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s, err := show(r)
		_, noText := errors.AsType[*report.NoTextError](err)
		switch {
		case err == nil:
			in.render(w, r, http.StatusOK, s)
		case r.Context().Err() != nil: // the visitor has left
		case noText, errors.Is(err, report.ErrNotFound), errors.Is(err, errNoScreen):
			in.render(w, r, http.StatusNotFound, screen{template: "message", Title: "Not found", Data: err.Error()})
		default:
			in.Logger.Warn("the inspector could not read the crawl", "path", r.URL.Path, "error", err)
			in.render(w, r, http.StatusInternalServerError, screen{template: "message", Title: "The crawl could not be read", Data: err.Error()})
		}
	})
}

func (in *inspector) render(w http.ResponseWriter, r *http.Request, status int, s screen) {
	var html bytes.Buffer
	err := in.templates[s.template].Execute(&html, struct {
		screen
		Name    string
		Running bool
	}{s, in.Name, in.db.Running()})
	if err != nil {
		in.Logger.Warn("the inspector could not draw a screen", "path", r.URL.Path, "error", err)
		http.Error(w, "This screen could not be drawn; the log says why.", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // the visitor may have left
}
