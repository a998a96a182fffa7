package storage

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/zeebo/xxh3"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/storage/internal/sqlite"
	"github.com/tiercel-crawler/tiercel/storage/search"
)

func titledVisit(tb testing.TB, url, title, text string, links ...visit.Link) *visit.Visit {
	tb.Helper()
	v := textVisit(tb, url, text)
	v.Document.Title, v.Document.Links = title, links
	if len(links) > 0 {
		v.Document.LinksHash = xxh3.HashString(fmt.Sprint(links))
	}
	return v
}

func (b *testCrawl) found(query string) []string {
	b.tb.Helper()
	matches, err := b.reader.Search(b.tb.Context(), query, 100, 0)
	noError(b.tb, err)
	var urls []string
	for _, match := range matches {
		urls = append(urls, match.URL)
	}
	return urls
}

// foundWhole returns the matches that lack no word.
func (b *testCrawl) foundWhole(query string) (urls []string) {
	b.tb.Helper()
	for _, match := range b.search(SearchRequest{Query: query}).Matches {
		if match.Missing == nil {
			urls = append(urls, match.URL)
		}
	}
	return urls
}

func (b *testCrawl) search(request SearchRequest) SearchResults {
	b.tb.Helper()
	request.Limit = 100
	results, err := b.reader.RunSearch(b.tb.Context(), request)
	noError(b.tb, err)
	return results
}

func (b *testCrawl) wantFound(query string, want ...string) {
	b.tb.Helper()
	if diff := cmp.Diff(want, b.found(query)); diff != "" {
		b.tb.Errorf("search %q (-want +got):\n%s", query, diff)
	}
}

func TestSearchTakesAnyText(t *testing.T) {
	texts := []string{
		"Il caffè di Łódź, Straße 5", "the quick brown fox", "brown and quick: foo-bar in C++",
		"これはリバースプロキシの設定です。", "Apache模块的反向代理", "패키지를 설치", "ΟΔΌΣ Ёлка", "hy\u00adphen ＦＵＬＬ ﬁne",
	}
	urls := pageURLs(len(texts))
	b := newTestCrawl(t, urls)
	for i, text := range texts {
		b.record(textVisit(t, urls[i], text))
	}
	for query, page := range map[string]int{
		"CAFFE": 0, "caffe\u0300": 0, "lodz STRASSE": 0, `"quick brown"`: 1, "“quick brown”": 1, `"quick bro*"`: 1,
		`"fox brown`: 1, "fox* the": 1, "foo-bar": 2, "c++": 2, "quick AND": 2, "プロキシ": 3, "ﾌﾟﾛｷｼ": 3, "設定": 3,
		"代理": 4, "apache 模块": 4, "패키지": 5, "οδος елка": 6, "hyphen full fine": 7,
	} {
		if complete := b.foundWhole(query); !slices.Equal(complete, urls[page:page+1]) {
			t.Errorf("%q: got %q, want %s", query, complete, urls[page])
		}
	}
	for _, query := range []string{
		"", "*", `"`, `"bar-foo"`, "理代", "フロキシ", "NEAR(fox", "title:fox", "fox OR bar", "\x00\xff", "¦", strings.Repeat("a-", 5000),
	} {
		if complete := b.foundWhole(query); complete != nil {
			t.Errorf("%q: got %q", query, complete)
		}
	}
}

func TestSearchWeighsTitleAndTheRankOfTheClass(t *testing.T) {
	urls := pageURLs(5)
	b := newTestCrawl(t, urls)
	text := func(i int) string { return "heron " + testweb.Prose(i, 100) }
	b.record(textVisit(t, urls[0], text(0)), textVisit(t, urls[1], text(1)), textVisit(t, urls[2], text(2)),
		textVisit(t, urls[3], text(2)), titledVisit(t, urls[4], "Heron", text(4)))
	noError(t, b.update(func() { b.db.Exec(`UPDATE _page SET rank = iif(url = ?, 1.5, 1)`, urls[1]) }))

	b.wantFound("heron", urls[4], urls[2], urls[1], urls[0])
	matches, err := b.reader.Search(t.Context(), "heron", 1, 1)
	noError(t, err)
	if len(matches) != 1 || matches[0].URL != urls[2] || matches[0].Copies != 1 {
		t.Errorf("second result: got %+v, want %s with one copy", matches, urls[2])
	}
}

func TestSearchKeepsPhrasesWithinOneAnchor(t *testing.T) {
	urls := pageURLs(2)
	b := newTestCrawl(t, urls)
	b.record(textVisit(t, urls[0], "target"),
		titledVisit(t, urls[1], "", "source", visit.Link{URL: urls[0], Anchors: []string{"grey heron", "nest site"}}))
	b.wantFound(`"grey heron" nest`, urls[0])
	b.wantFound(`"heron nest"`)
}

func TestSearchReachesEveryMatchAcrossTiers(t *testing.T) {
	if testing.Short() {
		t.Skip("it stores thousands of pages")
	}
	const searchTier = 3000 // how many matches are scored together
	urls := pageURLs(searchTier + 20)
	b := newTestCrawl(t, urls, "dedup.near=false")
	var visits []*visit.Visit
	for _, url := range urls {
		visits = append(visits, textVisit(t, url, "heron at "+url))
	}
	last := visits[len(visits)-1]
	last.Document.Title = "Heron"
	b.record(visits...)

	all, err := b.reader.Search(t.Context(), "heron", 2*searchTier, 0)
	noError(t, err)
	seen := map[string]bool{}
	for _, match := range all {
		seen[match.URL] = true
	}
	if len(all) != len(urls) || len(seen) != len(urls) || all[0].URL != last.URL {
		t.Fatalf("got %d matches of %d pages, first %s; want %d, first %s", len(all), len(seen), all[0].URL, len(urls), last.URL)
	}
	across, err := b.reader.Search(t.Context(), "heron", 10, searchTier-5)
	noError(t, err)
	if diff := cmp.Diff(all[searchTier-5:searchTier+5], across); diff != "" {
		t.Errorf("a page of results across two tiers (-want +got):\n%s", diff)
	}
}

// randomVisit changes a page's text, links, status or noindex. The texts are
// near duplicates in pairs, and all words to search for start with "w0".
func randomVisit(tb testing.TB, random *rand.Rand, urls []string) *visit.Visit {
	tb.Helper()
	pick := func() string { return urls[random.IntN(len(urls))] }
	url := pick()
	switch random.IntN(8) {
	case 0:
		return &visit.Visit{URL: url, Started: time.Now(), Outcome: visit.Gone, Status: http.StatusGone, Reason: "gone"}
	case 1, 2:
		status := []int{http.StatusMovedPermanently, http.StatusMovedPermanently, http.StatusFound}[random.IntN(3)]
		return &visit.Visit{URL: url, Started: time.Now(), Outcome: visit.Redirected, Status: status, Location: pick()}
	}
	var links []visit.Link
	for _, i := range random.Perm(len(urls))[:random.IntN(4)] {
		links = append(links, visit.Link{URL: urls[i], Anchors: []string{fmt.Sprint("w0link", random.IntN(5))}})
	}
	text := random.IntN(6)
	v := titledVisit(tb, url, fmt.Sprint("w0title", random.IntN(2)), fmt.Sprint("w0text", text, " ", testweb.Prose(text/2, 120)), links...)
	v.Document.NoIndex = random.IntN(8) == 0
	return v
}

// wantIndexOfViews compares every word in the index with the public views.
func (b *testCrawl) wantIndexOfViews() {
	b.tb.Helper()
	b.found("w0")
	var want, got []string
	for scan := range b.db.Rows(`
		SELECT url, 'title', title FROM documents UNION SELECT url, 'text', substr(text, 1, 7) FROM documents
		UNION SELECT url, 'text', substr(text, 1, 7) FROM variants WHERE text GLOB 'w0*'
		UNION SELECT url, 'anchors', anchor FROM anchors WHERE url IN (SELECT url FROM documents)`) {
		var url, column, word string
		scan(&url, &column, &word)
		want = append(want, url+" "+column+" "+word)
	}
	b.db.Script(`CREATE VIRTUAL TABLE IF NOT EXISTS temp.vocabulary USING fts5vocab (main, _search_words, instance)`)
	for scan := range b.db.Rows(`
		SELECT url || ' ' || col || ' ' || term FROM vocabulary JOIN _page ON id = doc WHERE term >= 'w0' AND term < 'w1'`) {
		var entry string
		scan(&entry)
		got = append(got, entry)
	}
	stems := sqlite.Column[string](b.db, `
		SELECT url || ' ' || CASE substr(term, -2) WHEN '.t' THEN 'title' WHEN '.a' THEN 'anchors' ELSE 'text' END
			|| ' ' || substr(term, 1, instr(term, '.') - 1)
		FROM _search_postings JOIN _page ON id = doc WHERE term >= 'w0' AND term < 'w1' ORDER BY 1`)
	if b.db.Int(`SELECT (SELECT total(pages) + total(length) FROM _search_language) <> count(*) + total(length) FROM _search_entry`) != 0 {
		b.tb.Error("the sums of the languages are not those of the entries")
	}
	noError(b.tb, b.db.Err())
	slices.Sort(want)
	slices.Sort(got)
	if diff := cmp.Diff(want, got); diff != "" {
		b.tb.Fatalf("the words (-views +index):\n%s", diff)
	}
	if diff := cmp.Diff(want, stems, cmpopts.EquateEmpty()); diff != "" {
		b.tb.Fatalf("the stems (-views +index):\n%s", diff)
	}
}

func TestSearchIndexFollowsTheViews(t *testing.T) {
	seeds, rounds := uint64(2), 50
	if testing.Short() {
		seeds, rounds = 1, 12
	}
	for seed := range seeds {
		random, urls := rand.New(rand.NewPCG(seed, 0)), pageURLs(8)
		b := newTestCrawl(t, urls)
		for range rounds {
			for range 1 + random.IntN(4) {
				b.record(randomVisit(t, random, urls))
			}
			if random.IntN(5) == 0 {
				noError(t, b.update(func() { b.db.Exec(`UPDATE _page SET rank = (id * ?) % 7`, random.IntN(100)) }))
				_, err := b.Elect(t.Context())
				noError(t, err)
			}
			b.wantIndexOfViews()
		}
		b.wantSound()
	}
}

func TestSearchFollowsARebuildThatSplitsAClass(t *testing.T) {
	urls := pageURLs(3)
	b := newTestCrawl(t, urls)
	source := titledVisit(t, urls[2], "", "source", visit.Link{URL: urls[1], Anchors: []string{"heron"}})
	b.record(textVisit(t, urls[0], "same"), textVisit(t, urls[1], "same"), source)
	b.wantFound("heron", urls[0])
	documents := map[string]*visit.Document{
		urls[0]: textVisit(t, urls[0], "same").Document, urls[1]: textVisit(t, urls[1], "other").Document, urls[2]: source.Document,
	}
	_, err := b.Rebuild(t.Context(), func(batch []visit.Stored) error {
		for i := range batch {
			batch[i].Document = documents[batch[i].URL]
		}
		return nil
	})
	noError(t, err)
	b.wantFound("heron", urls[1])
}

func TestSearchesRunBesideEachOtherAndAWriter(t *testing.T) {
	random, urls := rand.New(rand.NewPCG(1, 0)), pageURLs(8)
	b := newTestCrawl(t, urls)
	var searchers sync.WaitGroup
	for range 3 {
		searchers.Go(func() {
			for range 10 {
				if _, err := b.reader.Search(t.Context(), "w0*", 10, 0); err != nil {
					t.Error(err)
				}
			}
		})
	}
	for range 30 {
		b.record(randomVisit(t, random, urls))
	}
	searchers.Wait()
	b.wantIndexOfViews()
}

func TestSearchCanBeCancelledWhileAnotherJobWrites(t *testing.T) {
	b := newTestCrawl(t, pageURLs(1))
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	noError(t, b.update(func() {
		if _, err := b.reader.Search(ctx, "heron", 1, 0); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v, want the deadline", err)
		}
	}))
}

func TestSearchIndexIsMadeAtFirstNeedAndAgainUnderNewRules(t *testing.T) {
	urls := pageURLs(1)
	b := newTestCrawl(t, urls)
	b.record(textVisit(t, urls[0], "heron"))
	if n := b.db.Int(`SELECT count(*) FROM sqlite_schema WHERE name GLOB '_search_*'`); n != 0 {
		t.Errorf("the crawl made %d parts of the index", n)
	}
	b.wantFound("heron", urls[0])
	noError(t, b.update(func() {
		b.db.Exec(`INSERT INTO _search_stems (_search_stems) VALUES ('delete-all')`)
		b.db.Exec(`UPDATE _meta SET value = '"other rules"' WHERE name = 'search'`)
	}))
	b.wantFound("heron", urls[0])
}

// A segment for each page makes a large index several times as slow to build.
func TestSearchIndexesManyPagesInOneSegment(t *testing.T) {
	urls := pageURLs(10)
	b := newTestCrawl(t, urls)
	for _, url := range urls {
		b.record(textVisit(t, url, "heron at "+url))
	}
	if found := b.found("heron"); len(found) != len(urls) {
		t.Errorf("found %d of %d pages", len(found), len(urls))
	}
	if segments := b.db.Int(`SELECT count(DISTINCT segid) FROM _search_words_idx`); segments != 1 {
		t.Errorf("%d segments, want 1 (%v)", segments, b.db.Err())
	}
}

func TestSearchIndexReportsItsProgress(t *testing.T) {
	urls := pageURLs(3)
	b := newTestCrawl(t, urls, "dedup.near=false")
	for i, url := range urls {
		b.record(textVisit(t, url, strings.Repeat(" ", 100_000*i)+"heron at "+url))
	}
	b.record(textVisit(t, urls[0], strings.Repeat(" ", 300_000)+"heron")) // a batch by itself
	var inMemory search.MemoryIndex
	defer inMemory.Close()
	var got []search.Progress
	report := func(p search.Progress) { got = append(got, p) }
	noError(t, inMemory.Use(t.Context(), b.db.Path(), report, func(*sqlite.Conn) {}))
	want := []search.Progress{{Step: "reading links", Total: 3}, {Step: "indexing text", Total: 3}, {Step: "indexing text", Done: 1, Total: 3}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("in memory (-want +got):\n%s", diff)
	}

	got = nil
	noError(t, search.Update(t.Context(), b.db.Path(), report))
	if diff := cmp.Diff(want[:2], got[:2]); diff != "" { // the clock decides whether there are more turns
		t.Errorf("in the file (-want +got):\n%s", diff)
	}
	if found := b.found("heron"); len(found) != len(urls) {
		t.Errorf("found %d of %d pages", len(found), len(urls))
	}
}

func TestSearchLeavesAUsersTablesAlone(t *testing.T) {
	urls := pageURLs(1)
	b := newTestCrawl(t, urls)
	b.record(textVisit(t, urls[0], "heron"))
	runSQL(t, b.db.Path(), `CREATE TABLE _search_console AS SELECT 7 AS clicks`)
	b.wantFound("heron", urls[0])
	if clicks := b.db.Int(`SELECT clicks FROM _search_console`); clicks != 7 {
		t.Errorf("the user's table has %d clicks, want 7 (%v)", clicks, b.db.Err())
	}
}

func TestSearchIndexSurvivesTheShell(t *testing.T) {
	if _, err := exec.LookPath("sqlite3"); err != nil {
		t.Skip("there is no sqlite3 shell")
	}
	urls := pageURLs(1)
	b := newTestCrawl(t, urls)
	b.record(textVisit(t, urls[0], "heron"))
	b.wantFound("heron", urls[0])
	out, err := exec.Command("sqlite3", "-bail", b.db.Path(), "PRAGMA quick_check", "VACUUM", "SELECT * FROM _search_words", ".dump").CombinedOutput()
	if err != nil || !strings.HasPrefix(string(out), "ok") || !strings.HasSuffix(strings.TrimSpace(string(out)), "COMMIT;") {
		t.Fatalf("sqlite3: %v\n%s", err, out)
	}
	b.record(textVisit(t, urls[0], "egret"))
	b.wantFound("heron")
	b.wantFound("egret", urls[0])
}
