package delimited

import "testing"

func TestSeparators(t *testing.T) {
	for sample, want := range map[string]string{
		"a,b\n1,2":                   ",",
		"Part;Price\nLid;3,50":       ";,",
		"Lid\t3,50\nBase\t4,00":      "\t,",
		"a,b\nx;y,2\n3,4":            ",;",
		"\"a;b\",c\n\"d;e\",f":       ",",
		"A title\n\na|b\n1|2\nTotal": "|",
		"one\ntwo":                   "",
	} {
		if got := string(Separators(sample)); got != want {
			t.Errorf("%q: got %q, want %q", sample, got, want)
		}
	}
}

func TestDeclared(t *testing.T) {
	for line, want := range map[string]rune{"sep=;": ';', `"SEP=,"`: ',', "sep=\t": '\t', "sep=;;;": ';', "sep=": 0, "sep=7,oct=9": 0, "a;b": 0} {
		got, found := Declared(line)
		if found != (want != 0) || (found && got != want) {
			t.Errorf("%q: got %q and %t, want %q", line, got, found, want)
		}
	}
}
