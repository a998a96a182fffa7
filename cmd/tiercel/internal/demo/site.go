package demo

import (
	"embed"
	"html/template"
	"net/http"
	"sync/atomic"
)

// The site's address is the same in every run, and is how a demo's database is
// told from any other. Names under .test are reserved, so no real site has it.
const (
	host   = "tiercel-demo.test"
	origin = "http://" + host

	// Two sites link to the club. The third has copied one of its walks.
	villageHost, schoolHost, copierHost = "village.test", "school.test", "best-walks.test"
)

// The pages that the story is about. Each original is one link from the home
// page, and each copy two. The links in site/ give them their ranks.
const (
	kestrel, kestrelCopy     = "/kestrel", "/print/kestrel"
	merlin, merlinCopy       = "/merlin", "/guide/merlin"
	peregrine, peregrineCopy = "/peregrine", "/guide/peregrine"
	owl, owlReprint          = "/barn-owl", "/newsletter/barn-owl"
	busyPage, quietPage      = "/sightings", "/history"
	walk, copiedWalk         = "/walks/moor", "/moor"
	quietPageAsPDF           = "/history.pdf"
)

//go:embed site
var siteFiles embed.FS

// newSite returns the site of a bird club, and the three small ones around it.
func newSite() http.Handler {
	pages := template.Must(template.ParseFS(siteFiles, "site/*.html"))
	render := func(w http.ResponseWriter, name string, data any) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_ = pages.ExecuteTemplate(w, name, data) // the crawler may hang up
	}
	mux := http.NewServeMux()
	for path, name := range map[string]string{
		"/{$}": "home", quietPage: "history",
		"/walks/coast": "coast", walk: "moor", "/walks/farm": "farm",
		kestrel: "kestrel", kestrelCopy: "kestrel",
		merlin: "merlin", merlinCopy: "merlin",
		peregrine: "peregrine", peregrineCopy: "peregrine",
		owl: "owl", owlReprint: "owl reprint",
		villageHost + "/{$}": "village", schoolHost + "/{$}": "school",
		copierHost + "/{$}": "copier", copierHost + copiedWalk: "copied moor",
	} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { render(w, name, nil) })
	}
	mux.HandleFunc(quietPageAsPDF, func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, siteFiles, "site/history.pdf") })
	// This page changes with each request, not with the clock, so a slow machine gets the same result.
	var reports atomic.Int64
	mux.HandleFunc(busyPage, func(w http.ResponseWriter, _ *http.Request) {
		render(w, "sightings", newSighting(int(reports.Add(1))))
	})
	return mux
}

type sighting struct {
	Number      int
	Bird, Place string
}

func newSighting(number int) sighting {
	birds := []string{"a buzzard", "a red kite", "a hen harrier", "an osprey", "a sparrowhawk"}
	places := []string{"over the school", "by the reservoir", "behind the mill", "above the harbour"}
	return sighting{number, birds[number%len(birds)], places[number%len(places)]}
}
