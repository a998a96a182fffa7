package inspector

import (
	"html/template"
	"net/url"
	"strings"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/query/audit"
	"github.com/tiercel-crawler/tiercel/internal/query/report"
	"github.com/tiercel-crawler/tiercel/internal/text/term"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/scheduler"
)

// functions are what templates may call. None returns markup.
func functions(command func(arguments ...string) string) template.FuncMap {
	return template.FuncMap{
		"number":       term.Number[int],
		"count":        term.Count[int],
		"noun":         noun,
		"relative":     func(t report.Time) string { return t.Relative(time.Now()) },
		"age":          age,
		"origin":       weburl.Origin,
		"path":         func(address string) string { return report.ReadableURL(weburl.RequestURI(address)) },
		"readable":     report.ReadableURL,
		"hostParts":    hostParts,
		"command":      func(arguments string) string { return command(strings.Fields(arguments)...) },
		"commandOf":    func(arguments []string) string { return command(arguments...) },
		"example":      func(check audit.Check, f audit.Finding) example { return example{check, f} },
		"seenFrom":     seenFrom,
		"pageLink":     pageLink,
		"versionsLink": versionsLink,
		"classLink":    classLink,
		"tone":         tone,
		"fileKind":     fileKind,
		"menu":         menu,
		"severities":   audit.Severities,
		"states":       urlstate.States,
		"layers":       scheduler.Layers,
		"roles":        report.Roles,
		"orders":       report.Orders,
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

func versionsLink(address string) string { return "/versions?url=" + url.QueryEscape(address) }

func classLink(address string) string { return "/class?url=" + url.QueryEscape(address) }

// hostParts cuts a host name after its dots, where a narrow screen may break it.
func hostParts(name string) []string { return strings.SplitAfter(name, ".") }

// fileKind names a media type as people do.
func fileKind(mediaType string) string {
	for _, kind := range []struct{ inType, name string }{
		{"pdf", "PDF"},
		{"markdown", "Markdown"},
		{"wordprocessingml", "Word"},
		{"spreadsheetml", "Excel"},
		{"presentationml", "PowerPoint"},
		{"csv", "CSV"},
		{"json", "JSON"},
	} {
		if strings.Contains(mediaType, kind.inType) {
			return kind.name
		}
	}
	return "file"
}

// seenFrom leaves out an address's origin if that is the base's.
func seenFrom(base, address string) string {
	if weburl.Origin(address) == weburl.Origin(base) {
		address = weburl.RequestURI(address)
	}
	return report.ReadableURL(address)
}

// age says how old a cached result is, unless it is as good as new.
func age(at time.Time) string {
	if at.IsZero() || time.Since(at) < time.Second {
		return ""
	}
	return term.Span(time.Since(at))
}

// tone names the colour of a page in the style sheet.
func tone(p report.Page) string {
	if p.Failing || p.Held {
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
