package main

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tiercel-crawler/tiercel/cmd/tiercel/internal/inspector"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/query/audit"
	"github.com/tiercel-crawler/tiercel/internal/query/report"
	"github.com/tiercel-crawler/tiercel/internal/query/report/reporttest"
	"github.com/tiercel-crawler/tiercel/storage"
)

// releaseRecord lists the names that users of the last release may rely on. It
// changes only at a release: run the test with recordVariable set.
const (
	releaseRecord  = "testdata/release.txt"
	recordVariable = "TIERCEL_RECORD_RELEASE"
)

func TestEveryNameOfTheReleaseStillExists(t *testing.T) {
	s := surface{t: t, crawl: reporttest.Sample(t), names: map[string]bool{}}
	s.addCommand(rootCommand(&app{console: newConsole(os.Stderr)}))
	for _, key := range config.Keys() {
		s.add("key %s", key)
	}
	s.addViews()
	s.addJSONOutput()
	// These reports also have fields that only a crawl in trouble shows.
	s.addJSONType("json status ", reflect.TypeFor[report.Status]())
	s.addJSONType("json explain ", reflect.TypeFor[report.Explanation]())
	s.addRoutesAndMetrics()

	if os.Getenv(recordVariable) != "" {
		s.must(os.WriteFile(releaseRecord, []byte(strings.Join(slices.Sorted(maps.Keys(s.names)), "\n")+"\n"), 0o600))
	}
	record, err := os.ReadFile(releaseRecord)
	s.must(err)
	for line := range strings.Lines(string(record)) {
		if name := strings.TrimSpace(line); !s.names[name] {
			t.Errorf("gone since the release: %s", name)
		}
	}
}

// surface collects the names that the product offers.
type surface struct {
	t     *testing.T
	crawl *reporttest.Crawl
	names map[string]bool
}

func (s surface) add(format string, args ...any) { s.names[fmt.Sprintf(format, args...)] = true }

func (s surface) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s surface) addCommand(cmd *cobra.Command) {
	s.add("command %s", cmd.CommandPath())
	addFlag := func(flag *pflag.Flag) {
		s.add("flag %s --%s", cmd.CommandPath(), flag.Name)
		if flag.Shorthand != "" {
			s.add("flag %s -%s", cmd.CommandPath(), flag.Shorthand)
		}
	}
	cmd.LocalFlags().VisitAll(addFlag)
	cmd.InheritedFlags().VisitAll(addFlag)
	for _, child := range cmd.Commands() {
		s.addCommand(child)
	}
}

// addViews includes each column's position, on which SELECT * depends.
func (s surface) addViews() {
	for row, err := range s.crawl.DB.Query(s.t.Context(), `
		SELECT printf('%s %02d %s', v.name, c.cid, c.name) FROM sqlite_schema v, pragma_table_info(v.name) c
		WHERE v.type = 'view' AND v.name NOT GLOB '_*'`) {
		s.must(err)
		var column string
		s.must(row.Scan(&column))
		s.add("column %s", column)
	}
}

func (s surface) addJSONOutput() {
	dir, at := s.t.TempDir(), s.crawl.URL
	for _, command := range []string{
		"status", "dupes", "audit", "search falcon", "export", "config", "simulate", "check",
		"explain " + at("/reprint"), "explain " + at("/best"), "explain " + at("/hop-1"),
		"diff " + at("/news"), "diff " + at("/story") + " " + at("/reprint"),
		"changes --since 0 --content", "changes --since 0 --chunks", "export --format chunks", "export --markdown", "history " + at("/news"),
		"export --out " + filepath.Join(dir, "rows.csv"), "export --format markdown --out " + filepath.Join(dir, "pages"),
		"backup " + filepath.Join(dir, "copy.db"),
		"rank", "rebuild", "add " + at("/story"), "crawl --delay 0s",
		"compare " + filepath.Join(dir, "copy.db") + " --map " + at("") + "=http://moved.test",
	} {
		out, err := reportOn(s.t, s.crawl, command+" --json")
		s.must(err)
		for line := range strings.Lines(out) {
			if strings.HasPrefix(line, "{") { // the others are the log
				var value any
				s.must(json.Unmarshal([]byte(line), &value))
				s.addJSONValue("json "+strings.Fields(command)[0]+" ", value)
			}
		}
	}
}

func (s surface) addJSONValue(path string, value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			s.addJSONValue(path, item)
		}
	case map[string]any:
		for name, field := range value {
			s.add("%s.%s", path, name)
			s.addJSONValue(path+"."+name, field)
		}
	}
}

func (s surface) addJSONType(path string, t reflect.Type) {
	switch t.Kind() {
	case reflect.Slice, reflect.Pointer:
		s.addJSONType(path, t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name == "" && field.Anonymous {
				s.addJSONType(path, field.Type)
			} else if name != "" && name != "-" {
				s.add("%s.%s", path, name)
				s.addJSONType(path+"."+name, field.Type)
			}
		}
	default:
	}
}

func (s surface) addRoutesAndMetrics() {
	defer s.crawl.Hold(storage.Worker{Name: "one", State: storage.WorkerActive, Seen: time.Now()})()
	handler := inspector.New(s.t.Context(), inspector.Options{Database: s.crawl.Setup.Database, Logger: slog.New(slog.DiscardHandler)})
	get := func(route string) *httptest.ResponseRecorder {
		answer := httptest.NewRecorder()
		query := url.Values{"url": {s.crawl.URL("/best")}, "q": {"falcon"}}
		handler.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, route+"?"+query.Encode(), nil))
		return answer
	}
	routes := strings.Fields("/ /pages /page /classes /class /audit /hosts /search /metrics /static/style.css /static/icon.svg")
	for _, check := range audit.Checks() {
		routes = append(routes, "/audit/"+check.Name)
	}
	for _, route := range routes {
		if get(route).Code == http.StatusOK {
			s.add("route %s", route)
		}
	}
	for _, series := range regexp.MustCompile(`(?m)^tiercel_\S+`).FindAllString(get("/metrics").Body.String(), -1) {
		s.add("metric %s", series)
	}
}
