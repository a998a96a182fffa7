package numberformat

import (
	"strings"
	"testing"
)

func TestNumber(t *testing.T) {
	const thousands = `[>=1000000]0.0,,"M";[>=1000]0.0,"K";0`
	const accounting = `_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)`
	var calendar Calendar
	for _, test := range []struct {
		code  string
		value float64
		want  string
	}{
		{"", 4006381333931, "4006381333931"},
		{"@", 1.5, "1.5"},
		{`General" m"`, -1.5, "-1.5 m"},

		{`"Yes";"Yes";"No"`, 0, "No"},
		{`"Yes";"Yes";"No"`, -1, "Yes"},
		{`"a;b";"c"`, 1, "a;b"},
		{"+0;-0;0", 0, "0"},
		{"0;-0;;@", 0, ""},
		{"0;@", -3, "-3"},
		{accounting, -1234.5, "$(1,234.50)"},
		{accounting, 0, "$-"},
		{thousands, 2_500_000, "2.5M"},
		{thousands, 1500, "1.5K"},
		{thousands, 999, "999"},
		{thousands, -1500, "-1500"},
		{`[<>1]0" items";0" item"`, 1, "1 item"},
		{`[=1]"one";[=2]"two"`, 3, "3"},
		{"[<=9999999]###-####;(###) ###-####", 5551234567, "(555) 123-4567"},

		// A negative number always shows that it is one.
		{"0;(0)", -5, "(5)"},
		{"0;[Red]0", -5, "-5"},
		{"[<1]0.00;0", -5, "-5.00"},
		{`[<=-1000]-0,"K";0`, -2000, "-2K"},
		{`[<=-1000]0,"K";0,"K"`, -2000, "-2K"},
		{"0.0", -0.04, "0.0"},

		{"0.00", 2.675, "2.68"},
		{"#,##0", 1234567.5, "1,234,568"},
		{"#.##", 0.5, ".5"},
		{"0.0??", 0.004, "0.004"},
		{"0.#", 5, "5"},
		{"00000", 501, "00501"},
		{"0.0%", 0.0725, "7.3%"},
		{`0"%"`, 7, "7%"},
		{`#,##0.00\ [$€-407]`, 1500, "1,500.00 €"},
		{"0 kms", 5, "5 kms"},
		{"0.00E+00", 0.00999999, "1.00E-02"},
		{"##0.0E+0", 46090, "46.1E+3"},
		{"# ?/?", 2.675, "2 2/3"},
		{"# ?/?", 1.9999, "2"},
		{"?/?", 2.675, "8/3"},
		{`# ?/8\"`, 0.5, `4/8"`},
		{"00/00/0000", 9032026, "09/03/2026"},

		{"[$-407]d. mmmm yyyy;@", 46090, "9. März 2026"},
		{"[h]:mm", 1.5, "36:00"},
		{`[=0]"never";yyyy`, 46090, "2026"},

		{BuiltIn(5), 1234, "$1,234"},
		{BuiltIn(8), -1234, "($1,234.00)"},
		{BuiltIn(44), 1234, "$1,234.00"},
		{BuiltIn(22), 46090.75, "2026-03-09 18:00"},
	} {
		if got := strings.TrimSpace(Parse(test.code).Number(test.value, &calendar)); got != test.want {
			t.Errorf("%v as %s: got %q, want %q", test.value, test.code, got, test.want)
		}
	}
}

func TestAroundText(t *testing.T) {
	for code, want := range map[string]string{"0.00": "x", `"Mr "@"."`: "Mr x.", `0;0;0;"n/a"`: "n/a", ";;;": ""} {
		got, after, isShown := Parse(code).AroundText()
		if isShown {
			got += "x" + after
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}

func FuzzNumber(f *testing.F) {
	for _, code := range []string{`[>=1E3]0.0,"K";[Red](#,##0);"-"??;@`, "##0.0E+0", "# ??/16", "0.0.0E-/", `[`, `\`, "0/0"} {
		f.Add(code, -1234.5)
		f.Add(code, 1e308)
	}
	var calendar Calendar
	f.Fuzz(func(t *testing.T, code string, value float64) {
		const longestNumber = 1000
		if got := Parse(code).Number(value, &calendar); len(got) > longestNumber+20*len(code) {
			t.Errorf("%v as %s takes %d bytes", value, code, len(got))
		}
	})
}
