package sqlite

// metaScrub is set while the file's unused space may hold a secret. It is stored,
// so that a process that is killed in between leaves the work to the next.
const metaScrub Meta[bool] = "scrub"

// AskForScrub has the file written anew once a migration is committed, since
// SQLite leaves the bytes of what is deleted in place.
func AskForScrub(c *Conn) { metaScrub.Store(c, true) }

func scrubIfAsked(c *Conn) {
	if metaScrub.Load(c) {
		c.Script(`VACUUM`)
		c.Exec(`DELETE FROM _meta WHERE name = ?`, string(metaScrub))
		c.Script(`PRAGMA wal_checkpoint(TRUNCATE)`)
	}
}
