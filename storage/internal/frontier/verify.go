package frontier

import "fmt"

// VerifyURL fails if a page cannot be found by its URL, which only damage to
// the file can cause. Its visit would be stored nowhere, so it would stay due
// and be fetched without end.
func (r *Reader) VerifyURL(id int64, url string) error {
	if r.db.Int(`SELECT id FROM page WHERE url = ?`, url) != id {
		r.db.Fail(fmt.Errorf("the file is damaged: its index of URLs lacks %q; "+
			"go back to a backup, or run REINDEX in the sqlite3 shell and then `tiercel check`", url))
	}
	return r.db.Err()
}
