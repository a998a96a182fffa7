package storage

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
)

var update = flag.Bool("update", false, "rewrite the views in docs/database.md") //nolint:gochecknoglobals // flags must exist before the tests start

func TestAboutExplainsEveryColumn(t *testing.T) {
	unexplained := sqlite.Column[string](openNew(t), `
		SELECT v.name || '.' || c.name FROM sqlite_schema v, pragma_table_info(v.name) c
		WHERE v.type = 'view' AND v.name NOT GLOB '_*'
		EXCEPT SELECT view_name || '.' || column_name FROM about WHERE meaning <> ''`)
	if len(unexplained) > 0 {
		t.Errorf("these columns have no comment: %v", unexplained)
	}
}

// The audit's checks have a page of their own.
func TestTheManualDescribesTheViewsAsTheFileDoes(t *testing.T) {
	const manual, start, end = "../docs/database.md", "<!-- views -->\n", "<!-- end of views -->"
	var want strings.Builder
	topics := []string{"pages", "seeds", "schedule", "classes", "copies", "corpus", "links", "sites", "facts"}
	files, err := fs.Glob(schemaFiles, "views/*.sql")
	noError(t, err)
	for _, file := range files {
		topic := strings.TrimSuffix(path.Base(file), ".sql")
		if !slices.Contains(topics, topic) && !strings.HasPrefix(topic, "audit") {
			topics = append(topics, topic)
		}
	}
	for _, topic := range topics {
		script, err := schemaFiles.ReadFile("views/" + topic + ".sql")
		noError(t, err)
		for _, view := range sqlite.DescribeViews(string(script)) {
			fmt.Fprintf(&want, "\n### %s\n\n%s\n\n| Column | Meaning |\n|---|---|\n", view.Name, view.Summary)
			for _, column := range view.Columns {
				fmt.Fprintf(&want, "| `%s` | %s |\n", column.Name, column.Meaning)
			}
		}
	}
	want.WriteString("\n")

	page, err := os.ReadFile(manual)
	noError(t, err)
	before, rest, _ := strings.Cut(string(page), start)
	got, after, _ := strings.Cut(rest, end)
	if *update {
		noError(t, os.WriteFile(manual, []byte(before+start+want.String()+end+after), 0o600))
	} else if got != want.String() {
		t.Errorf("%s is out of date; run: go test ./storage -run TheManual -update", manual)
	}
}
