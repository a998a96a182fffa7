package content

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func FuzzJSONArray(f *testing.F) {
	f.Add(`say "hi" \`, "\x00\n\u2028é")
	f.Fuzz(func(t *testing.T, a, b string) {
		want := []string{strings.ToValidUTF8(a, "?"), strings.ToValidUTF8(b, "?")}
		var got []string
		if err := json.Unmarshal([]byte(jsonArray(want)), &got); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q came back as %q, %v", want, got, err)
		}
	})
}
