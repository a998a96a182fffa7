package export

import (
	"encoding/csv"
	"io"
	"strings"
	"testing"
	"unicode"

	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
)

func TestLayouts(t *testing.T) {
	const statement = `SELECT 'a "b"' AS text, -2 AS n, 0.123456 AS n, x'00ff' AS blob UNION ALL SELECT '日本', 10, 1e30, NULL`
	f := crawled(t)
	wantEqual(t, f.query(statement, Table), ""+
		"text    n       n  blob\n"+
		"-----  --  ------  ----\n"+
		"a \"b\"  -2  0.1235  00ff\n"+
		"日本   10   1e+30\n")
	wantEqual(t, f.query(statement, CSV), "\uFEFFtext,n,n,blob\r\n\"a \"\"b\"\"\",-2,0.123456,00ff\r\n\"日本\",10,1e+30,\r\n")
	wantEqual(t, f.query(`SELECT url FROM pages WHERE false`, CSV), "\uFEFFurl\r\n")
	wantEqual(t, f.query(statement, JSONLines), ""+
		`{"text":"a \"b\"","n":-2,"n_2":0.123456,"blob":"00ff"}`+"\n"+
		`{"text":"日本","n":10,"n_2":1e+30,"blob":null}`+"\n")
}

func TestEveryLayoutKeepsEveryRow(t *testing.T) {
	const statement = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2500) SELECT NULL AS empty FROM n`
	f := crawled(t)
	wantEqual(t, strings.Count(f.query(statement, Table), "\n"), 2502)
	wantEqual(t, strings.Count(f.query(statement, JSONLines), "\n"), 2500)
	records, err := csv.NewReader(strings.NewReader(f.query(statement, CSV))).ReadAll()
	expect.NoError(t, err)
	wantEqual(t, len(records), 2501)
}

func TestNoCSVCellStartsAFormula(t *testing.T) {
	f := crawled(t)
	for _, text := range []string{"=1+1", "+1", "-1+1", "@SUM(1)", "\t=1", "\n=1", " =1", "\u200b=1", "＝1"} {
		records, err := csv.NewReader(strings.NewReader(f.query(`SELECT 1 AS n, '`+text+`' AS "`+text+`"`, CSV))).ReadAll()
		expect.NoError(t, err)
		wantEqual(t, records, [][]string{{"\uFEFFn", "'" + text}, {"1", "'" + text}})
	}
	// Unquoted, a spreadsheet that splits at semicolons would find a formula here.
	wantEqual(t, f.query(`SELECT 'a;=1' AS t`, CSV), "\uFEFFt\r\n\"a;=1\"\r\n")
}

func TestCSVWarnsOfCellsTooLongForExcel(t *testing.T) {
	f := crawled(t)
	if out := f.query(`SELECT hex(zeroblob(20000))`, CSV); len(out) < 40000 || !strings.Contains(f.warnings.String(), "1 cell has more") {
		t.Errorf("got %d bytes and the warnings %q", len(out), f.warnings.String())
	}
}

func TestNoLayoutSteersATerminal(t *testing.T) {
	const text = "\x1b[2J\u009b\x7f\a"
	f := crawled(t)
	for _, layout := range []Layout{Table, CSV, JSONLines} {
		out := f.query(`SELECT '`+text+`' AS "`+text+`"`, layout)
		if strings.ContainsFunc(out, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\r' }) {
			t.Errorf("layout %d wrote %q", layout, out)
		}
	}
	wantEqual(t, decodeLines[map[string]string](t, f.query(`SELECT '`+text+`' AS t`, JSONLines)), []map[string]string{{"t": text}})
}

func TestAnErrorAfterSomeRowsIsReturned(t *testing.T) {
	f := crawled(t)
	for _, layout := range []Layout{Table, CSV, JSONLines} {
		_, err := f.Query(t.Context(), io.Discard, `SELECT json(column1) FROM (VALUES ('1'), ('{'))`, layout)
		expect.Error(t, err, "malformed JSON")
	}
}
