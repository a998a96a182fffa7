package storage

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// UserSQL runs one statement that a person wrote, and gives read its result, as
// of one moment. The statement can only read, and only this crawl. A row holds
// nil, int64, float64, string and []byte values, and is valid until the next.
// After the first row, a cancelled ctx is noticed only between rows.
func (db *DB) UserSQL(ctx context.Context, statement string, read func(columns []string, rows iter.Seq2[[]any, error]) error) error {
	if err := checkSingle(statement); err != nil {
		return err
	}
	// An authorizer stays on its connection, so this one is not from the pool.
	s, err := openSession(ctx, db.path, "rw", "query_only(1)", "cache_size(-16000)")
	if err != nil {
		return err
	}
	defer s.close()
	if err := restrictToReading(s.conn); err != nil {
		return explain(db.path, err)
	}

	rows, err := s.conn.QueryContext(ctx, statement, nil)
	if err != nil {
		return explainStatement(s, statement, err)
	}
	defer rows.Close()
	columns := rows.Columns()
	return read(columns, func(yield func([]any, error) bool) {
		if err := yieldValues(ctx, rows, len(columns), yield); err != nil {
			yield(nil, explainStatement(s, statement, err))
		}
	})
}

func yieldValues(ctx context.Context, rows driver.Rows, width int, yield func([]any, error) bool) error {
	columns, values := make([]driver.Value, width), make([]any, width)
	for ctx.Err() == nil {
		if err := rows.Next(columns); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for i, column := range columns {
			values[i] = column
		}
		if !yield(values, nil) {
			return nil
		}
	}
	return ctx.Err()
}

// checkSingle refuses a script, of which the driver would show only the last result.
func checkSingle(statement string) error {
	inert := regexp.MustCompile(`(?s)'[^']*'|"[^"]*"|` + "`[^`]*`" + `|\[[^\]]*\]|--[^\n]*|/\*.*?(\*/|$)`)
	bare := inert.ReplaceAllStringFunc(statement, func(part string) string {
		if part[0] == '-' || part[0] == '/' {
			return " "
		}
		return "quoted"
	})
	switch bare = strings.Trim(bare, "; \t\r\n\f"); {
	case bare == "":
		return errors.New("the query is empty")
	case strings.ContainsRune(statement, 0):
		return errors.New("the query has a NUL character; save it as UTF-8")
	case strings.Contains(bare, ";"):
		return errors.New("give one statement at a time")
	}
	return nil
}

// restrictToReading adds what query_only lacks: that pragma can be turned off,
// and lets ATTACH make files.
func restrictToReading(conn driver.Conn) error {
	registerer, ok := conn.(sqlite.AuthorizerRegisterer)
	if !ok {
		return errors.New("the SQLite driver has no authorizer")
	}
	return registerer.RegisterAuthorizer(func(action sqlite.AuthorizerActionCode, name, argument, _, _ string) sqlite.AuthorizerReturnCode {
		switch action {
		case sqlite.AuthSelect, sqlite.AuthRead, sqlite.AuthFunction, sqlite.AuthRecursive:
			return sqlite.AuthorizerOK
		case sqlite.AuthPragma:
			if pragmaOnlyReads(name, argument) {
				return sqlite.AuthorizerOK
			}
		default:
		}
		return sqlite.AuthorizerDeny
	})
}

func pragmaOnlyReads(name, argument string) bool {
	switch strings.ToLower(name) {
	case "table_info", "table_xinfo", "table_list", "index_list", "index_info", "index_xinfo",
		"function_list", "compile_options", "database_list", "quick_check", "integrity_check":
		return true
	case "application_id", "user_version", "data_version", "journal_mode", "page_count", "page_size", "freelist_count":
		return argument == ""
	}
	return false
}

// explainStatement gives SQLite's reason without the driver's wrapping, and
// tells what there is if the statement names something that there is not.
func explainStatement(s *session, statement string, err error) error {
	code := sqliteCode(err)
	reason := strings.TrimSuffix(strings.TrimPrefix(err.Error(), "SQL logic error: "), fmt.Sprintf(" (%d)", code))
	switch {
	case code == sqlite3.SQLITE_AUTH, code&0xff == sqlite3.SQLITE_READONLY, strings.HasPrefix(reason, "cannot modify"):
		return errors.New("the statement is not allowed: queries can only read the crawl")
	case code&0xff != sqlite3.SQLITE_ERROR:
		return explain(s.path, err)
	case strings.HasPrefix(reason, "no such table"), strings.HasPrefix(reason, "no such column"):
		return errors.New(reason + describeViews(s, statement, strings.HasPrefix(reason, "no such column")))
	}
	return errors.New(reason)
}

// describeViews lists the columns of the views that a statement names, or else all the views.
func describeViews(s *session, statement string, withColumns bool) string {
	var views []string
	for scan := range s.rows(`SELECT name FROM sqlite_schema WHERE type = 'view' AND name NOT GLOB '_*' ORDER BY name`) {
		var name string
		scan(&name)
		views = append(views, name)
	}
	var lines []string
	named := regexp.MustCompile(`\w+`).FindAllString(strings.ToLower(statement), -1)
	for _, view := range views {
		var columns string
		if withColumns && slices.Contains(named, view) &&
			s.get(`SELECT group_concat(name, ', ') FROM pragma_table_info(?)`, args{view}, &columns) {
			lines = append(lines, "\nThe view "+view+" has "+columns+".")
		}
	}
	if len(lines) == 0 {
		return "\nThe views are " + strings.Join(views, ", ") + "."
	}
	return strings.Join(lines, "")
}
