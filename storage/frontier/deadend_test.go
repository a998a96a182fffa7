package frontier

import "testing"

func TestOnlyATitleAndASentenceThatLastMakeATemplate(t *testing.T) {
	old := earlierSteps{shapes: map[int64]bool{}, classes: map[int64]bool{}, templates: map[template]bool{}}
	old.add(chainPage{shape: 1, title: "Events, week 1", briefText: "Events of week 1\nNothing is planned.\nAn old saying\nNext"})
	for name, c := range map[string]struct {
		title, text string
		isNew       bool
	}{
		"a calendar": {"Events, week 2", "Events of week 2\nNothing is planned.\nAnother saying\nNext", false},
		"a diary":    {"Events, week 2", "Events of week 2\nA heron came by.\nNext", true},
		"a gallery":  {"Heron", "Heron\nNothing is planned.", true},
	} {
		if got := old.lack(chainPage{shape: 2, title: c.title, briefText: c.text}); got != c.isNew {
			t.Errorf("%s: new = %t", name, got)
		}
	}
}
