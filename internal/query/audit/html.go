package audit

import (
	_ "embed" // for the template
	"html/template"
	"io"

	"github.com/tiercel-crawler/tiercel/internal/query/report"
	"github.com/tiercel-crawler/tiercel/internal/text/term"
)

//go:embed report.html
var htmlTemplate string

// WriteHTML writes the report as one web page that has no script and loads nothing, so it can be mailed.
func (r *Report) WriteHTML(out io.Writer) error {
	page, err := template.New("report").Funcs(template.FuncMap{
		"number": term.Number[int], "count": term.Count[int], "readable": report.ReadableURL, "severities": Severities,
	}).Parse(htmlTemplate)
	if err != nil {
		return err
	}
	return page.Execute(out, r)
}
