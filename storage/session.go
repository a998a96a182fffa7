package storage

import (
	"context"
	"database/sql"
	"errors"
	"iter"
)

// session is one connection with its prepared statements, for one goroutine at
// a time. Its first error sticks: later statements do nothing and find nothing,
// so code reads straight through and the error is taken once, at the end. That
// also abandons a failed transaction, whose later statements would autocommit.
//
// Statements take no context, because cancelling one rolls its transaction back.
type session struct {
	path       string
	pool       *sql.DB
	conn       *sql.Conn
	statements map[string]*sql.Stmt
	err        error
}

func openSession(ctx context.Context, path, mode string, pragmas ...string) (*session, error) {
	pool, err := connect(path, mode, pragmas...)
	if err != nil {
		return nil, err
	}
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, errors.Join(explain(path, err), pool.Close())
	}
	return &session{path: path, pool: pool, conn: conn, statements: map[string]*sql.Stmt{}}, nil
}

func (s *session) close() error {
	var errs []error
	for _, statement := range s.statements {
		errs = append(errs, statement.Close())
	}
	return errors.Join(append(errs, s.conn.Close(), s.pool.Close())...)
}

func (s *session) fail(err error) {
	if s.err == nil {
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
		_, _ = s.conn.ExecContext(context.Background(), `ROLLBACK`)
	}
	return s.err
}

// prepared returns nil once the session has failed.
func (s *session) prepared(query string) *sql.Stmt {
	if s.err != nil {
		return nil
	}
	statement, ok := s.statements[query]
	if !ok {
		var err error
		if statement, err = s.conn.PrepareContext(context.Background(), query); err != nil {
			s.fail(err)
			return nil
		}
		s.statements[query] = statement
	}
	return statement
}

// script runs statements that are not worth keeping prepared.
func (s *session) script(statements string) {
	if s.err == nil {
		_, err := s.conn.ExecContext(context.Background(), statements)
		s.fail(err)
	}
}

// exec returns the number of rows changed.
func (s *session) exec(query string, args ...any) int64 {
	return s.run(sql.Result.RowsAffected, query, args)
}

// insert returns the id of the new row.
func (s *session) insert(query string, args ...any) int64 {
	return s.run(sql.Result.LastInsertId, query, args)
}

func (s *session) run(report func(sql.Result) (int64, error), query string, args []any) int64 {
	statement := s.prepared(query)
	if statement == nil {
		return 0
	}
	result, err := statement.Exec(args...)
	if err != nil {
		s.fail(err)
		return 0
	}
	n, err := report(result)
	s.fail(err)
	return n
}

// scanner copies the current row into variables.
type scanner func(dest ...any)

// rows yields a scanner for each row. The loop's body must not run the same query.
func (s *session) rows(query string, args ...any) iter.Seq[scanner] {
	return func(yield func(scanner) bool) {
		statement := s.prepared(query)
		if statement == nil {
			return
		}
		rows, err := statement.Query(args...)
		if err != nil {
			s.fail(err)
			return
		}
		defer rows.Close()
		scan := func(dest ...any) { s.fail(rows.Scan(dest...)) }
		for s.err == nil && rows.Next() {
			if !yield(scan) {
				return
			}
		}
		s.fail(rows.Err())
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
	var n sql.NullInt64
	s.get(query, args, &n)
	return n.Int64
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
