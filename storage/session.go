package storage

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"iter"

	"modernc.org/sqlite"
)

// session is one connection with its prepared statements, for one goroutine at
// a time. Its first error sticks: later statements do nothing and find nothing,
// so code reads straight through and the error is taken once, at the end. That
// also abandons a failed transaction, whose later statements would autocommit.
//
// Statements take no context, because cancelling one rolls its transaction back.
// They go straight to the driver: a visit takes some twenty, to each of which
// database/sql would add a fifth.
type session struct {
	path       string
	conn       driverConn
	statements map[string]*statement
	err        error
}

type driverConn interface {
	driver.Conn
	driver.ExecerContext
	driver.QueryerContext
}

type driverStatement interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

// statement is a prepared query with room for its arguments and a row.
type statement struct {
	driverStatement
	args []driver.NamedValue
	row  []driver.Value
}

func openSession(ctx context.Context, path, mode string, pragmas ...string) (*session, error) {
	name, err := dataSource(path, mode, pragmas...)
	if err != nil {
		return nil, err
	}
	connector, err := sqlite.NewConnector(name)
	if err != nil {
		return nil, explain(path, err)
	}
	conn, err := connector.Connect(ctx)
	if err != nil {
		return nil, explain(path, err)
	}
	return &session{path: path, conn: conn.(driverConn), statements: map[string]*statement{}}, nil
}

func (s *session) close() error {
	var errs []error
	for _, statement := range s.statements {
		errs = append(errs, statement.Close())
	}
	return errors.Join(append(errs, s.conn.Close())...)
}

func (s *session) fail(err error) {
	if err != nil && s.err == nil {
		s.err = explain(s.path, err)
	}
}

// transact runs body in a write transaction.
func (s *session) transact(body func()) error {
	s.exec(`BEGIN IMMEDIATE`)
	if s.err != nil {
		return s.err
	}
	body()
	s.exec(`COMMIT`)
	if s.err != nil {
		// This fails when SQLite has rolled back already.
		_, _ = s.conn.ExecContext(context.Background(), `ROLLBACK`, nil)
	}
	return s.err
}

// prepared returns a statement with its arguments, or nil once the session has failed.
func (s *session) prepared(query string, args []any) *statement {
	if s.err != nil {
		return nil
	}
	st, ok := s.statements[query]
	if !ok {
		compiled, err := s.conn.Prepare(query)
		if err != nil {
			s.fail(err)
			return nil
		}
		st = &statement{driverStatement: compiled.(driverStatement)}
		s.statements[query] = st
	}
	st.args = st.args[:0]
	for i, arg := range args {
		value, err := toValue(arg)
		if err != nil {
			s.fail(err)
			return nil
		}
		st.args = append(st.args, driver.NamedValue{Ordinal: i + 1, Value: value})
	}
	return st
}

// script runs statements that are not worth keeping prepared.
func (s *session) script(statements string) {
	if s.err == nil {
		_, err := s.conn.ExecContext(context.Background(), statements, nil)
		s.fail(err)
	}
}

// exec returns the number of rows changed.
func (s *session) exec(query string, args ...any) int64 {
	return s.run(driver.Result.RowsAffected, query, args)
}

// insert returns the id of the new row.
func (s *session) insert(query string, args ...any) int64 {
	return s.run(driver.Result.LastInsertId, query, args)
}

func (s *session) run(report func(driver.Result) (int64, error), query string, args []any) int64 {
	statement := s.prepared(query, args)
	if statement == nil {
		return 0
	}
	result, err := statement.ExecContext(context.Background(), statement.args)
	clear(statement.args) // they may be large
	if err != nil {
		s.fail(err)
		return 0
	}
	n, err := report(result)
	s.fail(err)
	return n
}

// scanner copies the current row into variables, with zero values for NULL.
type scanner func(dest ...any)

// rows yields a scanner for each row. The loop's body must not run the same query.
func (s *session) rows(query string, args ...any) iter.Seq[scanner] {
	return func(yield func(scanner) bool) {
		statement := s.prepared(query, args)
		if statement == nil {
			return
		}
		rows, err := statement.QueryContext(context.Background(), statement.args)
		if err != nil {
			s.fail(err)
			return
		}
		defer rows.Close()
		if statement.row == nil {
			statement.row = make([]driver.Value, len(rows.Columns()))
		}
		defer clear(statement.row)
		scan := func(dest ...any) {
			for i, column := range statement.row {
				s.fail(assign(dest[i], column))
			}
		}
		for s.err == nil {
			if err := rows.Next(statement.row); err != nil {
				if !errors.Is(err, io.EOF) {
					s.fail(err)
				}
				return
			}
			if !yield(scan) {
				return
			}
		}
	}
}

// args is the arguments of a query whose results are variadic too.
type args = []any

// get reads a query's first row and reports whether there is one.
func (s *session) get(query string, args args, dest ...any) bool {
	for scan := range s.rows(query, args...) {
		scan(dest...)
		return s.err == nil
	}
	return false
}

// number returns a query's one value, or 0 for no row or NULL.
func (s *session) number(query string, args ...any) int64 {
	var n int64
	s.get(query, args, &n)
	return n
}

// ids returns a query's one column.
func (s *session) ids(query string, args ...any) []int64 {
	var ids []int64
	for scan := range s.rows(query, args...) {
		var id int64
		scan(&id)
		ids = append(ids, id)
	}
	return ids
}
