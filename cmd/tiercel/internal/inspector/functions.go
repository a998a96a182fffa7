package inspector

import (
	"html/template"
	"net/url"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/query/audit"
	"github.com/tiercel-crawler/tiercel/internal/query/report"
	"github.com/tiercel-crawler/tiercel/internal/text/term"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// functions are what templates may call. None returns markup.
func functions(databaseFlag string) template.FuncMap {
	return template.FuncMap{
		"number":       term.Number[int],
		"count":        term.Count[int],
		"noun":         noun,
		"relative":     func(t report.Time) string { return t.Relative(time.Now()) },
		"age":          age,
		"origin":       weburl.Origin,
		"path":         func(address string) string { return report.ReadableURL(weburl.RequestURI(address)) },
		"readable":     report.ReadableURL,
		"command":      func(arguments string) string { return "tiercel " + arguments + " " + databaseFlag },
		"example":      func(check audit.Check, f audit.Finding) example { return example{check, f} },
		"seenFrom":     seenFrom,
		"pageLink":     pageLink,
		"versionsLink": func(address string) string { return "/versions?url=" + url.QueryEscape(address) },
		"classLink": func(address string) string {
			return "/class?url=" + url.QueryEscape(address)
		},
		"tone":   tone,
		"menu":   menu,
		"states": urlstate.States,
		"layers": report.Layers,
		"roles":  report.Roles,
		"orders": report.Orders,
	}
}

// example is a finding with its check, for a template that takes one value.
type example struct {
	Check audit.Check
	audit.Finding
}

func noun(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

func pageLink(address string) string { return "/page?url=" + url.QueryEscape(address) }

// seenFrom leaves out an address's origin if that is the base's.
func seenFrom(base, address string) string {
	if weburl.Origin(address) == weburl.Origin(base) {
		address = weburl.RequestURI(address)
	}
	return report.ReadableURL(address)
}

// age says how old a cached result is, unless it is as good as new.
func age(at time.Time) string {
	if since := time.Since(at); !at.IsZero() && since >= time.Second {
		return term.Span(since)
	}
	return ""
}

// tone names the colour of a page in the style sheet.
func tone(p report.Page) string {
	if p.Failing {
		return "error"
	}
	if p.Duplicate != "" {
		return p.Duplicate
	}
	return p.State.String()
}

type menuEntry struct{ Path, Label string }

func menu() []menuEntry {
	return []menuEntry{{"/", "Overview"}, {"/pages", "Pages"}, {"/classes", "Duplicates"}, {"/audit", "Audit"}, {"/hosts", "Hosts"}}
}
