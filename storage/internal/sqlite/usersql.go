package sqlite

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

	modernc "modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// UserSQL runs one statement that a person wrote, on a connection that can only
// read, and gives read its result.
func UserSQL(ctx context.Context, path, statement string, read func(columns []string, rows iter.Seq2[[]any, error]) error) error {
	if err := checkSingle(statement); err != nil {
		return err
	}
	// An authorizer stays on its connection, so this one is not from the pool.
	c, err := Open(ctx, path)
	if err != nil {
		return err
	}
	defer c.Close()
	if err := restrictToReading(c.driver); err != nil {
		return Explain(path, err)
	}

	rows, err := c.driver.QueryContext(ctx, statement, nil)
	if err != nil {
		return explainStatement(c, statement, err)
	}
	defer rows.Close()
	columns := rows.Columns()
	return read(columns, func(yield func([]any, error) bool) {
		if err := yieldValues(ctx, rows, len(columns), yield); err != nil {
			yield(nil, explainStatement(c, statement, err))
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
	bare = strings.Trim(bare, "; \t\r\n\f")
	switch {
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
	registerer, ok := conn.(modernc.AuthorizerRegisterer)
	if !ok {
		return errors.New("the SQLite driver has no authorizer")
	}
	return registerer.RegisterAuthorizer(func(action modernc.AuthorizerActionCode, name, argument, _, _ string) modernc.AuthorizerReturnCode {
		switch action {
		case modernc.AuthSelect, modernc.AuthRead, modernc.AuthFunction, modernc.AuthRecursive:
			return modernc.AuthorizerOK
		case modernc.AuthPragma:
			if pragmaOnlyReads(name, argument) {
				return modernc.AuthorizerOK
			}
		default:
		}
		return modernc.AuthorizerDeny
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
func explainStatement(c *Conn, statement string, err error) error {
	code := resultCode(err)
	reason := strings.TrimSuffix(strings.TrimPrefix(err.Error(), "SQL logic error: "), fmt.Sprintf(" (%d)", code))
	switch {
	case code == sqlite3.SQLITE_AUTH, code&0xff == sqlite3.SQLITE_READONLY, strings.HasPrefix(reason, "cannot modify"):
		return errors.New("the statement is not allowed: queries can only read the crawl")
	case code&0xff != sqlite3.SQLITE_ERROR:
		return Explain(c.path, err)
	case strings.HasPrefix(reason, "no such table"), strings.HasPrefix(reason, "no such column"):
		return errors.New(reason + describeViews(c, statement, strings.HasPrefix(reason, "no such column")))
	}
	return errors.New(reason)
}

// describeViews lists the columns of the views that a statement names, or else all the views.
func describeViews(c *Conn, statement string, withColumns bool) string {
	var views []string
	for scan := range c.Rows(`SELECT name FROM sqlite_schema WHERE type = 'view' AND name NOT GLOB '_*' ORDER BY name`) {
		var name string
		scan(&name)
		views = append(views, name)
	}
	var lines []string
	named := regexp.MustCompile(`\w+`).FindAllString(strings.ToLower(statement), -1)
	for _, view := range views {
		var columns string
		if withColumns && slices.Contains(named, view) &&
			c.Get(`SELECT group_concat(name, ', ') FROM pragma_table_info(?)`, Args{view}, &columns) {
			lines = append(lines, "\nThe view "+view+" has "+columns+".")
		}
	}
	if len(lines) == 0 {
		return "\nThe views are " + strings.Join(views, ", ") + "."
	}
	return strings.Join(lines, "")
}
