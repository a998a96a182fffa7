package visit

import (
	"strings"
	"time"

	"github.com/tiercel-crawler/tiercel/dedup"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

// AnalysisVersion names the rules by which a body becomes a Document, with its fingerprint and
// sketch. A release that reads pages differently raises it. Stored crawls are then analysed
// again, and workers of another version are refused.
const AnalysisVersion = 2

// MaxLoginWords is the most words of main text that a page can have and be no more than a login.
const MaxLoginWords = 60

// Document is what the content filter made of a page.
type Document struct {
	Title       string
	Text        string // the main text
	TextHash    Hash
	Marks       document.Marks
	File        bool              // it is not HTML
	Fingerprint dedup.Fingerprint // 0 for a page without text
	Sketch      dedup.Sketch
	Shape       uint64 // equal for short texts that differ only in numbers and in words of their URLs; 0 for long ones

	Links        []Link
	LinksHash    uint64
	Feeds        []string
	CommentFeeds []string

	// Canonical is the declared canonical: normalised if CanonicalValid, else as written.
	Canonical      string
	CanonicalValid bool
	NoIndex        bool

	Facts Facts

	// Included says that include selectors have picked the text. Unmatched are those that match nothing in the page.
	Included  bool
	Unmatched []string

	// Symptom is Gone or Failed for a page that reads like an error, else Fetched.
	Symptom Outcome
	// Note explains the symptom, or anything else that is odd about the page.
	Note string
	// NeedsScripts says what shows that the page as served lacks content, if anything does.
	NeedsScripts string
	// AsksForPassword says that the page has a password field, and at most MaxLoginWords. It is not stored.
	AsksForPassword bool
}

// Link stands for all of a page's links to one URL that agree on nofollow.
type Link struct {
	URL      string
	Nofollow bool
	// Anchors are distinct. There is none if no visitor can click the link, as with rel=next.
	Anchors []string
	// Fragments are the distinct ids that the links ask for.
	Fragments []string
}

// Listing is a sitemap or a feed.
type Listing struct {
	Feed    bool // it is no sitemap
	Entries []Entry
	Problem string // why it may be incomplete
	// IsCutShort says that it could not be read to its end.
	IsCutShort bool
}

// Entry is a URL in a listing.
type Entry struct {
	URL      string
	Modified time.Time // zero if not given
	Nested   bool      // the URL is another listing

	Alternates []Alternate
	// OnlyAlternate marks a URL that the listing names only among the alternates of its entries.
	OnlyAlternate bool
}

// JoinNotes adds a note on a page to those that it has, unless it is among them.
func JoinNotes(notes, note string) string {
	switch {
	case strings.Contains(notes, note):
		return notes
	case notes == "":
		return note
	}
	return notes + "; " + note
}

// AddNote says one more thing that is odd about a document.
func (d *Document) AddNote(note string) { d.Note = JoinNotes(d.Note, note) }
