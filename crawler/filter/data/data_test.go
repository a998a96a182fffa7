package data

import (
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/document"
)

func TestEachValueGetsALine(t *testing.T) {
	for _, test := range []struct {
		read       func([]byte) *document.Document
		text, want string
	}{
		{JSON, `{"b":1.10,"a":[]} 2`, "{\n  \"a\": [],\n  \"b\": 1.10\n}\n2"},
		{JSON, `{"b":2,"a":null,"b":{}}`, "{\n  \"a\": null,\n  \"b\": 2,\n  \"b\": {}\n}"},
		{JSON, `{"a": [1`, `{"a": [1`},
		{JSON, `{"a": NaN}`, `{"a": NaN}`},
		{XML, `<a>one<b/>two</a>`, "<a>\n  one\n  <b></b>\n  two\n</a>"},
		{XML, `<a><!-- cut`, `<a><!-- cut`},
		{CSV, "Part|Size\nBolt|5\" long", "Part\tSize\nBolt\t5\" long"},
		{CSV, "\"sep=;\"\na,b;c", "a,b\tc"},
		{CSV, "one\ntwo", "one\ntwo"},
	} {
		if got := test.read([]byte(test.text)).Text(); got != test.want {
			t.Errorf("%q reads as %q, want %q", test.text, got, test.want)
		}
	}
}

func TestNestingDoesNotMultiplyTheSize(t *testing.T) {
	const depth = 1000
	text := JSON([]byte(strings.Repeat("[", depth) + strings.Repeat("]", depth))).Text()
	if len(text) > 2*depth*(2*maxIndent+2) || strings.Count(text, "[") != depth {
		t.Errorf("got %d bytes", len(text))
	}
}
