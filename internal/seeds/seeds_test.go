package seeds_test

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/tiercel-crawler/tiercel/internal/seeds"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// read lists what a file gives: its URLs, "line N" for bad lines, and the message of any other error.
func read(r io.Reader) []string {
	var got []string
	for seed, err := range seeds.Read(weburl.NewNormalizer(nil), r) {
		if bad, ok := errors.AsType[*seeds.LineError](err); ok {
			got = append(got, fmt.Sprint("line ", bad.Line))
		} else if err != nil {
			got = append(got, err.Error())
		} else {
			got = append(got, seed.URL)
		}
	}
	return got
}

func expect(t *testing.T, content string, want ...string) {
	t.Helper()
	if got := read(strings.NewReader(content)); !slices.Equal(got, want) {
		t.Errorf("%.200q\n got %q\nwant %q", content, got, want)
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]seeds.Seed{
		"HTTP://Example.com":         {URL: "http://example.com/"},
		"https://a.test/@me?x=1,2#f": {URL: "https://a.test/@me?x=1,2"},
		"“http://intranet/a”\u00a0":  {URL: "http://intranet/a"},
		"http://a.test/x,":           {URL: "http://a.test/x"},
		"example.com":                {URL: "https://example.com/", GuessedScheme: true},
		"//example.com/map.xml":      {URL: "https://example.com/map.xml", GuessedScheme: true},
		"a.test/?to=http://b.test":   {URL: "https://a.test/?to=http://b.test", GuessedScheme: true},
		"localhost":                  {URL: "https://localhost/", GuessedScheme: true},
		"localhost:8080":             {URL: "https://localhost:8080/", GuessedScheme: true},
		"127.0.0.1:81/a":             {URL: "https://127.0.0.1:81/a", GuessedScheme: true},
		"[::1]:81":                   {URL: "https://[::1]:81/", GuessedScheme: true},
		"bücher.example":             {URL: "https://xn--bcher-kva.example/", GuessedScheme: true},
	} {
		if got, err := seeds.Parse(weburl.NewNormalizer(nil), text); got != want || err != nil {
			t.Errorf("Parse(%q) = %+v, %v; want %+v", text, got, err, want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"":                              "not a URL",
		"status":                        "not a URL",
		"12.5":                          "not a URL",
		"12:30":                         "not a URL",
		"me@example.com":                "not a URL",
		"mailto:me@example.com":         "not a URL",
		"http//example.com":             "not a URL",
		"ftp://example.com/":            "not an http or https URL",
		"http://":                       "malformed",
		"https://http://example.com":    "malformed",
		"seeds.txt":                     "--seeds",
		"./lists/seeds.csv":             "--seeds",
		"http://me:hunter2@example.com": "fetch.sites",
		"me:hunter2@example.com":        "fetch.sites",
		"http://hunter2@example.com":    "fetch.sites",
		"http://me:hunter2/@a.test":     "malformed",
	} {
		_, err := seeds.Parse(weburl.NewNormalizer(nil), text)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("Parse(%q): %v; want %q and no password", text, err, want)
		}
	}
}

func TestReadLayouts(t *testing.T) {
	const a, b = "https://a.test/x", "https://b.test/y"
	for name, content := range map[string]string{
		"no final line break":    "$A\n$B",
		"blank lines and spaces": "\n  $A \n\t\n\u00a0$B\u200b\n\x1a",
		"comments":               "# mine, \"all\"\n$A  # first, really\n// $A\n$B#top\n",
		"quotes":                 "\"$A\",\n'$B'\n",
		"bullets":                "- $A\n* <$B>\n",
		"numbered":               "1. $A\n2. $B\n",
		"no scheme":              "a.test/x\nb.test/y\n",
		"title":                  "My sites\n\n$A\n$B\n",
		"one column":             "Export\nURL\n$A\nURL\n$B\n",
		"one line":               "$A,$B",
		"one line with spaces":   "$A $B",
		"odd line":               "$A\nShop;$B\n",
		"trailing separators":    "$A;\n$B;\n",
		"one trailing comma":     "$A\n$B,\n",
		"trailing commas":        "$A, \n$B,,\n",
		"comma and comment":      "a.test/x, # first\nb.test/y\n",
		"comma after a table":    "Ann\t$A,\nBob\t$B\n",
		"header":                 "URL,Name\n$A,Ann\n$B,Bob\n",
		"foreign header":         "Seiten;\nAdresse der Seite;Name\n$A;Ann\n$B;Bob\n",
		"no header, numbers":     "$A,12\n$B,3\n",
		"no header, names":       "$A,Ann,2024-01-02\n$B,Bob,2024-01-03\n",
		"facts above":            "Site,Shop,\nYear,2024,\n\nName,URL,Clicks\nAnn,$A,1\nBob,$B,2\n",
		"no header, words":       "$A,Home page\n$B,About us\n",
		"no header, decimals":    "$A;1,5\n$B;2,5\n",
		"title and empty rows":   "My sites;\n;\nName;Address\n\"Caffè; bar\";\"$A\"\n;\nShop #2;$B\n",
		"tabs":                   "Ann\t$A\nBob\t$B\n",
		"bars":                   "| Name | Link |\n|:--|---|\n| Ann | $A |\n| Bob | $B |\n",
		"aligned":                "URL    Clicks\n$A 12\n$B 3\n",
		"declared separator":     "sep=~\nAnn~$A\nBob~$B\n",
		"hosts among labels":     "1,Node.js,me@c.test,a.test/x\n2,Shop,you@c.test,b.test/y\n",
		"other URLs in the row":  "Image,Domain,URL\nhttps://c.test/i,c.test,$A\n,c.test,$B\n",
		"changing columns":       "$A,\n,$B\n",
		"unquoted separator":     "Name,URL\nAnn,$A\nBob, Jr.,$B\n",
		"cell of several lines":  "Note,URL\n\"see\nhttps://c.test/\n#tag \"\"x\"\"\",$A\nplain,$B\n",
		"stray quote":            "Name,URL\n\"Ann,$A\n\"Bob\",$B\n",
		"spreadsheet error":      "#N/A,$A\n2,$B\n",
	} {
		t.Run(name, func(t *testing.T) {
			content = strings.NewReplacer("$A", a, "$B", b).Replace(content)
			for _, lineBreak := range []string{"\n", "\r\n", "\r"} {
				expect(t, strings.ReplaceAll(content, "\n", lineBreak), a, b)
			}
		})
	}
}

func TestReadKeepsURLsWhole(t *testing.T) {
	for _, urls := range [][]string{
		{"http://a.test/x,y"},
		{"http://a.test/x,1", "http://a.test/x;v=2", "http://a.test/z"},
		{"http://a.test/wiki/Paris,_Texas", "http://a.test/wiki/Rome,_Georgia"},
		{"http://a.test/map/45.07,7.68", "http://a.test/?ids=1,2,3"},
		{"http://a.test/?a=1;b=2", "http://a.test/?to=x,http://b.test/"},
	} {
		list := strings.Join(urls, "\n")
		expect(t, list, urls...)
		expect(t, "URL\n"+list, urls...)
	}
	expect(t, "\"http://a.test/x,\"\nhttp://a.test/z", "http://a.test/x,", "http://a.test/z")
	expect(t, "Sites, old and new\nhttp://a.test/x,y\nhttp://a.test/z", "http://a.test/x,y", "http://a.test/z")
	expect(t, "URL,Clicks\n\"http://a.test/x,y\",1\nhttp://a.test/x;y,2", "http://a.test/x,y", "http://a.test/x;y")
	expect(t, "http://a.test/my file.html\nhttp://a.test/ Home", "http://a.test/my%20file.html", "http://a.test/")
}

func TestReadEncodings(t *testing.T) {
	for _, e := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, charmap.Windows1252,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		unicode.UTF16(unicode.BigEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
	} {
		content, err := e.NewEncoder().String("sep=;\r\n" + strings.Repeat("# filler\r\n", 1000) + "x;http://a.test/é€\r\n")
		if err != nil {
			t.Fatal(err)
		}
		expect(t, content, "http://a.test/%C3%A9%E2%82%AC")
	}
}

func TestReadGoesOnAfterBadLines(t *testing.T) {
	const a = "http://a.test/"
	expect(t, "htp://a.test\n\n# note\nhttp://\nTotal\n"+a, "line 1", "line 4", "line 5", a)
	expect(t, "Name,URL\n\"two\nlines\","+a+"\nAnn,\nBob,n/a\nCy,"+a, a, "line 4", "line 5", a)
	expect(t, a+strings.Repeat("x", 1<<20)+"\n"+a, "line 1", a)
	expect(t, "nothing\nhere", "line 1", "line 2")
	expect(t, "")
	expect(t, "URL\n")
	expect(t, "Name,URL\n")
}

func TestReadFindsTheHeaderAboveRowsWithoutAURL(t *testing.T) {
	const (
		header = "Company,Website,LinkedIn\n"
		good   = "B,https://b.test/,https://in.test/b\nC,c.test,https://in.test/c\n"
		b, c   = "https://b.test/", "https://c.test/"
	)
	for _, bad := range []string{"A,n/a,", "A,,", "A,htp:/a.test,none", "A,,https://in.test/a"} {
		expect(t, header+bad+"\n"+good, "line 2", b, c)
		expect(t, "Websites,,\nYear,2024,\n"+header+bad+"\nZ,,\n"+good, "line 4", "line 5", b, c)
	}
	expect(t, "Site,Shop\nURL,Name\n"+b+",B", b)
	expect(t, "URL\nn/a\n"+b, "line 2", b)
	expect(t, "Firma,Webseite\nA,keine\nB,"+b, "line 2", b)
	expect(t, b+",\n"+c+",\nTotal,2", b, c, "line 3")
	expect(t, "B,"+b+"\nWebsite,n/a\nC,"+c, b, "line 2", c)
	expect(t, "Type,Target\nWebsite,to come\nBlog,"+b, "line 2", b)
	expect(t, "Website,Acme\nYear,2024\nTitle,Target,Clicks\nB,"+b+",1", b)
	expect(t, "Name,Address,Webseite\nB,1 High Street,"+b, b)

	for _, bad := range []string{"A,,\n", "A,n/a,https://in.test/a\n"} {
		got := read(strings.NewReader(header + strings.Repeat(bad, 200) + good))
		if len(got) != 202 || got[0] != "line 2" || !slices.Equal(got[200:], []string{b, c}) {
			t.Errorf("200 rows of %q gave %q", bad, got)
		}
	}
}

func TestReadTakesNoMistypedURLForATitle(t *testing.T) {
	const b = "https://b.test/"
	expect(t, "htp:/a.test\nhttp//a.test\n"+b, "line 1", "line 2", b)
	expect(t, "A,htp:/a.test\nB,"+b, "line 1", b)
}

func TestReadReportsATitleThatMayBeASeed(t *testing.T) {
	const a, b = "https://a.test/", "https://b.test/"
	for _, title := range []string{"a.test (old)", "Acme - a.test"} {
		expect(t, title+"\n"+b, "line 1", b)
	}
	for _, title := range []string{a, "Shop," + a + ",", "Export of " + a, "a.test,,"} {
		expect(t, title+"\nName,URL,Clicks\nB,"+b+",1", "line 1", b)
	}
	expect(t, "c.test;\nAdresse der Seite;Name\n"+b+";B", "line 1", b)
	expect(t, "Site,"+a+",\nYear,2024,\n\nName,URL,Clicks\nB,"+b+",2", "line 1", b)
	expect(t, "Export of "+a+"\nURL\n"+b, "line 1", b)
	expect(t, "Sites of 31.12.2024, by me@a.test\nName,Link\nB,"+b, b)
}

func TestReadReportsACommentThatMayBeARow(t *testing.T) {
	const a, b = "https://a.test/", "https://b.test/"
	expect(t, "Company,Website\n#1 Plumbing,"+a+"\nB,"+b, "line 2", b)
	expect(t, "Company,Website\nB,"+b+"\n# A,a.test\n#,"+a, b, "line 3", "line 4")
	expect(t, "Note,Website\n#\"x\",\"two\nlines\","+a+"\nB,"+b, "line 2", b)
	expect(t, "#1 Plumbing,"+a+"\nB,"+b, "line 1", b)
	expect(t, "Rank;Website\n#1;"+a+"\n#2;"+b, "line 2", "line 3")
	expect(t, "#1,"+a+"\n#2,b.test\n#3 "+a, "line 1", "line 2", "line 3")
	expect(t, "Company,Website\n\"#1 Plumbing\","+a, a)
}

func TestReadPassesOverPlainComments(t *testing.T) {
	const a, b = "https://a.test/", "https://b.test/"
	for _, comment := range []string{"# " + a, "#" + a + "," + a, "#127.0.0.1:81", "# see " + a, "# old, dead links", "#2024 list", "// A," + a} {
		expect(t, comment+"\n"+b+"\n"+comment, b)
		expect(t, comment+"\nCompany,Website\n"+comment+"\nB,"+b, b)
	}
	expect(t, "URL,Blog\n#a.test,"+a+"\n"+b+",", b)
	expect(t, "Company,Website,Blog\n"+strings.Repeat("// A,"+a+",\n", 200)+"B,b.test,"+a, b)
}

func TestReadTakesAHeaderThatStartsWithAHash(t *testing.T) {
	const b = "https://b.test/"
	expect(t, "#,Website,LinkedIn\n1,b.test,https://in.test/b", b)
	expect(t, "#Old,Name,Website\nWebsite,,LinkedIn\nb.test,,https://in.test/b", b)
	expect(t, "# mine, links\n"+b+"45,7", b+"45,7")
}

func TestAnEmptyColumnIsNamed(t *testing.T) {
	var message string
	for _, err := range seeds.Read(weburl.NewNormalizer(nil), strings.NewReader("Company,Website,Blog URL\nA,a.test,\nB,,https://b.test/")) {
		message = fmt.Sprint(err)
	}
	if !strings.Contains(message, `its column "Website" is empty`) {
		t.Errorf("message %q", message)
	}
}

func TestLineErrorsAreSafeToPrint(t *testing.T) {
	const content = "URL,Name\nhttp://\x1b[31m/,Red\nhttp://me:hunter2@a.test/,Ann\nhttp://me:hunter2,x@a.test/,Bob\n"
	line := 1
	for _, err := range seeds.Read(weburl.NewNormalizer(nil), strings.NewReader(content)) {
		line++
		message := fmt.Sprint(err)
		if !strings.HasPrefix(message, fmt.Sprintf("line %d: ", line)) || strings.Contains(message, "\x1b") || strings.Contains(message, "hunter2") {
			t.Errorf("message %q", message)
		}
	}
	if line != 4 {
		t.Errorf("got %d errors, want 3", line-1)
	}
}

func TestReadRefusesOtherFormats(t *testing.T) {
	for content, want := range map[string]string{
		"PK\x03\x04\x14\x00":                  "save it as CSV",
		"\xd0\xcf\x11\xe0\xa1\xb1":            "save it as CSV",
		"\x1f\x8b\x08\x00":                    "unpack",
		"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR": "not a plain text file",
		`{\rtf1 http://a.test/}`:              "not a plain text file",
		"\ufeff<?xml version=\"1.0\"?>":       "sitemap",
		"<urlset>\n<loc>http://a.test/</loc>": "sitemap",
		"[\n  \"http://a.test/\"\n]":          "JSON",
	} {
		if got := read(strings.NewReader(content)); len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("%q gave %q, want one error with %q", content, got, want)
		}
	}
}

func TestReadEndsAtAReadError(t *testing.T) {
	content := strings.Repeat("# filler\n", 1000) + "http://a.test/\nhttp://a.test/cut"
	got := read(io.MultiReader(strings.NewReader(content), iotest.ErrReader(errors.New("disk failed"))))
	if want := []string{"http://a.test/", "disk failed"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// endlessList is a seed file that no memory could hold.
type endlessList struct{ offset int }

func (l *endlessList) Read(p []byte) (int, error) {
	const line = "https://example.com/some/page,12\n"
	n := copy(p, line[l.offset:])
	l.offset = (l.offset + n) % len(line)
	return n, nil
}

func TestReadStreams(t *testing.T) {
	count := 0
	for _, err := range seeds.Read(weburl.NewNormalizer(nil), &endlessList{}) {
		if err != nil {
			t.Fatal(err)
		}
		if count++; count < 100_000 {
			continue
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		if stats.HeapAlloc > 3<<20 {
			t.Errorf("%d bytes are in use after %d seeds", stats.HeapAlloc, count)
		}
		return
	}
	t.Errorf("reading ended after %d seeds", count)
}

func BenchmarkRead(b *testing.B) {
	for _, err := range seeds.Read(weburl.NewNormalizer(nil), &endlessList{}) {
		if err != nil {
			b.Fatal(err)
		}
		if !b.Loop() {
			break
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("sep=;\nName;URL\n\"a\nb\";a.test # c\n")
	f.Add("Title\r1. http://a.test/x y\t\"http://b.test\",[::1]:8")
	f.Fuzz(func(t *testing.T, content string) {
		n := weburl.NewNormalizer(nil)
		for seed, err := range seeds.Read(n, strings.NewReader(content)) {
			if err != nil && strings.ContainsAny(err.Error(), "\x1b\r\n") {
				t.Errorf("unescaped message %q", err)
			}
			if again, _ := n.Parse(seed.URL); err == nil && (again != seed.URL || again == "") {
				t.Errorf("%q is not normalised", seed.URL)
			}
		}
	})
}
