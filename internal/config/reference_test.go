package config

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write the keys into configs/default.yaml and docs/configuration.md") //nolint:gochecknoglobals // test flags are parsed before any test runs

func readRepoFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("..", "..", name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

func assertUpToDate(t *testing.T, name, want string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(filepath.Join("..", "..", name), []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if readRepoFile(t, name) != want {
		t.Errorf("%s is out of date; run: go test ./internal/config -update", name)
	}
}

func TestDefaultFileIsTheBuiltInConfig(t *testing.T) {
	assertUpToDate(t, "configs/default.yaml", string(Default().YAML()))
	assertEqual(t, "configs/default.yaml", mustParse(t, readRepoFile(t, "configs/default.yaml")), Default())
}

func TestExamplesLoad(t *testing.T) {
	var examples []string
	for _, name := range []string{"site-audit", "news-monitor", "search-corpus"} {
		examples = append(examples, readRepoFile(t, "configs/"+name+".yaml"))
	}
	for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(readRepoFile(t, "docs/configuration.md"), -1) {
		examples = append(examples, block[1])
	}
	for _, example := range examples {
		if len(mustParse(t, example).Changed(Default())) == 0 {
			t.Errorf("this example changes nothing:\n%s", example)
		}
	}
}

// The tables in the docs give each key's default and reload mode as the code has
// them. A key that they lack is added with its help text, which may then be edited.
func TestReferenceMatchesTheCode(t *testing.T) {
	const page = "docs/configuration.md"
	lines := strings.Split(readRepoFile(t, page), "\n")
	lastRow := func(prefix string) (last int) {
		for i, line := range lines {
			if strings.HasPrefix(line, "| `"+prefix) {
				last = i
			}
		}
		return last
	}
	for _, s := range Default().settings() {
		value := "`" + strings.TrimSpace(string(dump(s.field.encode()))) + "`"
		if strings.Contains(value, "\n") {
			value = "see below"
		}
		start := fmt.Sprintf("| `%s` | %s | %s |", s.key, value, [...]string{live: "live", onRestart: "restart"}[s.applies])
		row := start + " " + strings.TrimSuffix(s.help, ".") + " |"
		section, _, _ := strings.Cut(s.key, ".")
		if i := lastRow(s.key + "` |"); i > 0 {
			lines[i] = start + strings.SplitN(lines[i], "|", 5)[4]
		} else if i := lastRow(section + "."); i > 0 {
			lines = slices.Insert(lines, i+1, row)
		} else {
			lines = append(lines, "## "+section, "", "| Key | Default | Edit | Meaning |", "|---|---|---|---|", row, "")
		}
	}
	want := strings.Join(lines, "\n")
	assertUpToDate(t, page, want)
	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z_.]+)` \\|[^|]*\\| (?:live|restart) \\|").FindAllStringSubmatch(want, -1) {
		if !slices.Contains(Keys(), row[1]) {
			t.Errorf("%s lists %s, which is no key", page, row[1])
		}
	}
}
