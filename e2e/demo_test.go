package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
)

func TestDemoRunsTwiceBesideACrawl(t *testing.T) {
	f := newFolder(t)
	f.tiercel("crawl", newTree(t, 1).URL("/0"), noDelay).exits(0)
	f.write("tiercel.yaml", "half an edit: [")
	before := f.files()

	var story struct {
		Database  string
		Elections []json.RawMessage
	}
	expect.NoError(t, json.Unmarshal([]byte(f.tiercel("demo", "--json").exits(0).stdout.String()), &story))
	if story.Database != "tiercel-demo.db" || len(story.Elections) != 3 {
		t.Errorf("got %+v, want three elections in tiercel-demo.db", story)
	}
	told := f.tiercel("demo").exits(0)
	told.prints("becomes the canonical", "-> realtime")

	f.tiercel("demo", "--db", database).exits(1, "not the demo's", "--db")
	if after := f.files(); after[database] != before[database] || len(after) != len(before)+1 {
		t.Error("the demo did more than leave its database")
	}

	f.write("tiercel.yaml", "")
	f.tiercel("check", "--db", story.Database).exits(0)
	_, ending, _ := strings.Cut(told.stdout.String(), "\nNEXT\n")
	suggestions := invocationsIn(ending)
	if len(suggestions) == 0 {
		t.Errorf("nothing to type next: %s", told)
	}
	for _, next := range suggestions {
		if next.is("serve") {
			f.recognises(next)
		} else if p := f.tiercel(next.args...).exits(0); p.stdout.String() == "" {
			t.Errorf("a suggestion shows nothing: %s", p)
		}
	}
}
