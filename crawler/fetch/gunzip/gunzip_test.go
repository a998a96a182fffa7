package gunzip

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"strings"
	"testing"
)

func member(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func TestReader(t *testing.T) {
	var r Reader
	for _, c := range []struct {
		name, data, want string
		err              error
	}{
		{"members", member("one ") + member("") + member("two"), "one two", nil},
		{"a line break after the end", member("one") + "\n", "one", nil},
		{"a comment after the end", member("one") + "<!-- cached in 0.1 s -->", "one", nil},
		{"second member cut short", member("one") + member("two")[:4], "one", io.ErrUnexpectedEOF},
		{"nothing", "", "", io.ErrUnexpectedEOF},
	} {
		var got []byte
		err := r.Reset(bufio.NewReader(strings.NewReader(c.data)))
		if err == nil {
			got, err = io.ReadAll(&r)
		}
		if string(got) != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s: got %q and %v", c.name, got, err)
		}
	}
}
