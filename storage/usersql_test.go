package storage

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// userSQL returns a result as its columns and rows in brackets.
func userSQL(ctx context.Context, db *DB, statement string) (result string, err error) {
	err = db.UserSQL(ctx, statement, func(columns []string, rows iter.Seq2[[]any, error]) error {
		result = fmt.Sprint(columns)
		for row, err := range rows {
			if err != nil {
				return err
			}
			result += fmt.Sprint(row)
		}
		return nil
	})
	return result, err
}

func TestUserSQLReads(t *testing.T) {
	b := newTestCrawl(t, pageURLs(1))
	for statement, want := range map[string]string{
		`SELECT url, title FROM pages; -- a comment; with more`:            "[url title][http://a.test/0 <nil>]",
		`/* ; */ SELECT 'it''s; fine' AS "a;b";;`:                          "[a;b][it's; fine]",
		`SELECT count(*) AS n FROM links`:                                  "[n][0]",
		`SELECT name FROM pragma_table_info('documents') LIMIT 1`:          "[name][url]",
		`WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT 2) SELECT * FROM n`: "[i][1][2]",
	} {
		if got, err := userSQL(t.Context(), b.reader, statement); err != nil || got != want {
			t.Errorf("%s: got %s, %v; want %s", statement, got, err, want)
		}
	}
}

func TestUserSQLCannotWrite(t *testing.T) {
	b, dir := newTestCrawl(t, pageURLs(1)), t.TempDir()
	other := filepath.Join(dir, "other.db")
	before := b.db.Int(`PRAGMA data_version`)
	for _, statement := range []string{
		`DELETE FROM _page`, `DELETE FROM pages`, `WITH n AS (SELECT 1) UPDATE _page SET url = 'x' RETURNING url`,
		`DROP VIEW pages`, `CREATE TEMP TABLE t (a)`, `BEGIN IMMEDIATE`, `ANALYZE`, `REINDEX`, `VACUUM`,
		`VACUUM INTO '` + other + `'`, `ATTACH '` + other + `' AS other`,
		`PRAGMA query_only = 0`, `PRAGMA user_version = 9`, `PRAGMA main.JOURNAL_MODE(delete)`, `PRAGMA writable_schema = 1`,
		`PRAGMA wal_checkpoint`, `SELECT * FROM pragma_optimize`,
	} {
		if _, err := userSQL(t.Context(), b.reader, statement); err == nil || !strings.Contains(err.Error(), "can only read") {
			t.Errorf("%s: got %v, want a refusal", statement, err)
		}
	}
	if files, err := os.ReadDir(dir); err != nil || len(files) > 0 || b.db.Int(`PRAGMA data_version`) != before {
		t.Errorf("something was written: %v, %v", files, err)
	}
}

func TestUserSQLExplainsMistakes(t *testing.T) {
	b := newTestCrawl(t, pageURLs(1))
	for statement, want := range map[string]string{
		`SELECT 1; DELETE FROM _page`: "one statement at a time",
		` ; -- nothing`:               "the query is empty",
		"SELECT 1\x00":                "NUL",
		`SELEC 1`:                     `near "SELEC": syntax error`,
		`SELECT * FROM docs`:          "The views are about, anchors, ",
		`SELECT body FROM Documents`:  "The view documents has url, title, text.",
	} {
		if _, err := userSQL(t.Context(), b.reader, statement); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", statement, err, want)
		}
	}
}

func TestUserSQLCanBeCancelled(t *testing.T) {
	const endless = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) `
	b := newTestCrawl(t, pageURLs(1))
	for _, statement := range []string{endless + `SELECT count(*) FROM n`, endless + `SELECT i FROM n`} {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		if _, err := userSQL(ctx, b.reader, statement); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: got %v, want the deadline", statement, err)
		}
		cancel()
	}
}
