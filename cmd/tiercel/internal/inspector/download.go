package inspector

import (
	"net/http"
	"slices"

	"github.com/tiercel-crawler/tiercel/internal/query/audit"
	"github.com/tiercel-crawler/tiercel/internal/query/export"
)

// download sends a list as CSV. It takes the query of the screen that shows the list.
func (in *inspector) download(w http.ResponseWriter, r *http.Request) {
	c, err := in.source.acquire()
	if err != nil {
		in.renderError(w, r, err)
		return
	}
	defer in.source.release(c)

	name := r.PathValue("list")
	exporter := export.Exporter{DB: c.db, Log: in.Logger}
	out := &attachment{ResponseWriter: w, name: name + ".csv"}
	if slices.Contains(downloadableViews(), name) {
		_, err = exporter.Query(r.Context(), out, "SELECT * FROM "+name, export.CSV)
	} else {
		var t table
		if t, err = c.table(r, name); err == nil {
			_, err = exporter.WriteRows(out, export.CSV, t.columns, t.rows)
		}
	}
	switch {
	case err == nil:
	case !out.started:
		in.renderError(w, r, err)
	default:
		if r.Context().Err() == nil {
			in.Logger.Warn("a download broke off", "path", r.URL.Path, "error", err)
		}
		panic(http.ErrAbortHandler) // or the browser would take a part of the file for the whole
	}
}

// downloadableViews returns the views that are downloaded as they are.
func downloadableViews() []string {
	return append(audit.Names(), "hosts", "host_copies", "schedule", "page_facts", "extracted", "structured_data", "url_rules", "workers")
}

// attachment sets the headers of a download at its first byte, so that an error before that can still be shown.
type attachment struct {
	http.ResponseWriter
	name    string
	started bool
}

func (a *attachment) Write(data []byte) (int, error) {
	if !a.started {
		a.started = true
		a.Header().Set("Content-Type", "text/csv; charset=utf-8")
		a.Header().Set("Content-Disposition", `attachment; filename="`+a.name+`"`)
	}
	return a.ResponseWriter.Write(data)
}
