package report_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler"
	"github.com/tiercel-crawler/tiercel/internal/query/report/reporttest"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

// Tables are private to package storage, which can then change them without breaking a reader.
func TestOnlyStorageQueriesTables(t *testing.T) {
	c := reporttest.New(t)
	c.Set("/", testweb.Article("home"))
	c.Run(crawler.Options{})
	var tables string
	for row, err := range c.DB.Query(t.Context(), `SELECT group_concat(name, '|') FROM sqlite_schema WHERE type = 'table'`) {
		if err != nil || row.Scan(&tables) != nil {
			t.Fatal("cannot list the tables: ", err)
		}
	}
	namesTable := regexp.MustCompile(`\b(FROM|JOIN)\s+(` + tables + `)\b`)
	if !namesTable.MatchString("SELECT url FROM _page") {
		t.Fatalf("the tables are %q", tables)
	}

	const root = "../../.."
	positions := token.NewFileSet()
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if path == filepath.Join(root, "storage") {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.BasicLit); ok && namesTable.MatchString(literal.Value) {
				t.Errorf("%s: %q names a table; use a view", positions.Position(literal.Pos()), namesTable.FindString(literal.Value))
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
