package storage

import (
	"context"

	"github.com/zeebo/xxh3"

	"github.com/tiercel-crawler/tiercel/dedup"
)

// maxNesting bounds the elections that one election may cause by moving
// members to other classes. Any that are left are held by the next rank job.
const maxNesting = 8

// memberColumns reads a page p with content c as a dedup.Member.
const memberColumns = `
	p.id, p.arrival, p.rank, p.noindex, p.failures,
	(SELECT named.id FROM page declared
		JOIN page named ON named.id = ifnull(declared.lands_on, declared.id)
		JOIN content its ON its.id = named.content
		WHERE declared.id = p.declared AND named.id <> p.id AND its.class = c.class)`

func scanMember(scan scanner) dedup.Member {
	var (
		m        dedup.Member
		failures int
	)
	scan(&m.ID, &m.Arrival, &m.Rank, &m.NoIndex, &failures, &m.Declared)
	m.Failing, m.Lost = failures > 0, failures >= lastingFailures
	return m
}

func (w *Writer) members(class int64) []dedup.Member {
	var members []dedup.Member
	for scan := range w.rows(`SELECT `+memberColumns+` FROM content c JOIN page p ON p.content = c.id WHERE c.class = ?`, class) {
		members = append(members, scanMember(scan))
	}
	return members
}

func (w *Writer) member(id int64) (m dedup.Member) {
	for scan := range w.rows(`SELECT `+memberColumns+` FROM page p JOIN content c ON c.id = p.content WHERE p.id = ?`, id) {
		m = scanMember(scan)
	}
	return m
}

// challenge tests a newcomer against the canonical alone, so that the ten
// thousandth copy costs what the first did. Only an upset calls all members.
func (w *Writer) challenge(class, newcomer int64) {
	canonical := w.member(w.number(`SELECT canonical FROM class WHERE id = ?`, class))
	winner, _ := w.settings.Dedup.Margins().Elect(canonical, []dedup.Member{w.member(newcomer)})
	if winner.ID != canonical.ID || canonical.Declared == newcomer {
		w.holdElection(class, 0)
	}
}

// reconsiderMember holds the election that a change in a page's own standing calls for.
func (w *Writer) reconsiderMember(id int64) {
	switch m := w.membershipOf(id); {
	case m.size < 2:
	case m.canonical == id:
		w.holdElection(m.class, 0)
	default:
		w.challenge(m.class, id)
	}
}

// holdElection reports whether it replaced the canonical.
func (w *Writer) holdElection(class int64, nesting int) bool {
	if nesting > maxNesting {
		return false
	}
	canonicalID := w.number(`SELECT canonical FROM class WHERE id = ?`, class)
	var (
		canonical dedup.Member
		others    []dedup.Member
	)
	for _, member := range w.members(class) {
		if member.ID == canonicalID {
			canonical = member
		} else {
			others = append(others, member)
		}
	}
	winner, reason := w.settings.Dedup.Margins().Elect(canonical, others)
	if winner.ID != canonical.ID {
		w.crown(class, winner.ID, reason, nesting)
	}
	return winner.ID != canonical.ID
}

// crown makes a member the canonical, gives the class its code, and logs why. It returns the member's URL.
func (w *Writer) crown(class, winner int64, reason string, nesting int) (url string) {
	var content int64
	w.get(`SELECT url, content FROM page WHERE id = ?`, args{winner}, &url, &content)
	w.touch(w.number(`SELECT canonical FROM class WHERE id = ?`, class))
	w.touch(winner)
	w.exec(`
		INSERT INTO election_log (at, old_page, new_page, old_code, new_code, old_rank, new_rank, reason)
		SELECT ?1, canonical, ?2, code, ?3, (SELECT rank FROM page WHERE id = canonical), (SELECT rank FROM page WHERE id = ?2), ?4
		FROM class WHERE id = ?5`, w.now, winner, classCode(url), reason, class)
	w.exec(`UPDATE class SET canonical = ?, code = ? WHERE id = ?`, winner, classCode(url), class)
	w.recenter(class, content, nesting)
	return url
}

// Elect tests the canonical of every class that has copies, and returns how many it replaced.
func (w *Writer) Elect(ctx context.Context) (replaced int, err error) {
	err = w.inChunks(ctx, "class", func(from, to int64) { replaced += w.electBetween(from, to) })
	return replaced, err
}

func (w *Writer) electBetween(from, to int64) (replaced int) {
	for _, class := range w.ids(`SELECT id FROM class WHERE size > 1 AND id > ? AND id <= ?`, from, to) {
		replaced += count(w.holdElection(class, 0))
	}
	return replaced
}

func urlKey(url string) uint64 { return xxh3.HashString(url) }

// classCode is the code of a class whose canonical is at url.
func classCode(url string) int64 { return int64(urlKey(url)) }
