package office_test

import (
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office"
	"github.com/tiercel-crawler/tiercel/crawler/filter/office/officetest"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

func open(t *testing.T, part string) *office.Archive {
	t.Helper()
	archive, err := office.Open(t.Context(), []byte(officetest.Parts{"part.xml": part}.Zip()))
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

func TestTextIsTakenOrPassedOverOrReported(t *testing.T) {
	archive := open(t, "<a> <taken>1</taken><over><b>2</b>3</over> <over/><x:lost>4</x:lost><later>5</later></a>")
	for e := range archive.Part("part.xml").Watched().Children() {
		switch e.Name {
		case "taken":
			e.Text()
		case "over":
			e.PassOver()
		}
	}
	if got := archive.Unread(); !strings.HasSuffix(got, `"x:lost"`) {
		t.Errorf("got the reason %q", got)
	}
}

func TestFilesWithinFilesEnd(t *testing.T) {
	archive, data := open(t, ""), []byte(officetest.Parts{}.Zip())
	for range 100 {
		var err error
		if archive, err = archive.OpenInner(data); err != nil {
			return
		}
	}
	t.Error("100 files were opened within one another")
}

func TestNumerals(t *testing.T) {
	for _, test := range []struct {
		numerals office.Numerals
		number   int
		want     string
	}{
		{"1", 12, "12"},
		{"01", 7, "07"},
		{"a", 26, "z"},
		{"A", 28, "BB"},
		{"i", 1994, "mcmxciv"},
		{"I", 0, "0"},
		{"a", 1 << 30, "1073741824"},
		{"А", 2, "Б"},
		{"①", 20, "⑳"},
		{"①", 21, "21"},
		{"一", 10, "十"},
		{"一", 21, "二十一"},
		{"?", 3, "3"},
	} {
		if got := test.numerals.Format(test.number); got != test.want {
			t.Errorf("%d in %q: got %q, want %q", test.number, test.numerals, got, test.want)
		}
	}
}

func TestEquations(t *testing.T) {
	// In the cases, [x] stands for a run with the text x.
	runs := strings.NewReplacer("[", "<r><t>", "]", "</t></r>")
	for _, test := range []struct{ equation, want string }{
		{`[t=]<f><num>[u+]<rad><deg/><e>[v]</e></rad></num><den>[g]</den></f>`, `t=\frac{u+\sqrt{v}}{g}`},
		{`<rad><deg>[3]</deg><e>[x]</e></rad>`, `\sqrt[3]{x}`},
		{`<sSubSup><e>[x]</e><sub>[i]</sub><sup>[n+1]</sup></sSubSup>`, `x_i^{n+1}`},
		{`<sPre><sub>[6]</sub><sup>[14]</sup><e>[C]</e></sPre>`, `{}_6^{14}{C}`},
		{`<nary><naryPr><chr val="∑"/></naryPr><sub>[i=1]</sub><sup>[n]</sup><e>[i]</e></nary>`, `\sum_{i=1}^n{i}`},
		{`<nary><sub/><sup/><e>[x]</e></nary>`, `\int{x}`},
		{`<d><e>[a]</e><e>[b]</e></d>`, `\left(a|b\right)`},
		{`<d><dPr><begChr val="{"/><endChr val=""/></dPr><e><eqArr><e>[x&amp;=1]</e><e>[y]</e></eqArr></e></d>`, `\left\{\begin{aligned}x&=1\\y\end{aligned}\right.`},
		{`<m><mr><e>[1]</e><e/></mr><mr><e/><e>[1]</e></mr></m>`, `\begin{matrix}1&\\&1\end{matrix}`},
		{`<func><fName>[sin]</fName><e>[x]</e></func><func><fName>[sgn]</fName><e>[x]</e></func>`, `\sin{x}\operatorname{sgn}{x}`},
		{`<func><fName><limLow><e>[lim]</e><lim>[n→∞]</lim></limLow></fName><e>[a]</e></func>`, `\lim_{n→∞}{a}`},
		{`<r><rPr><sty val="p"/></rPr><t>sin</t></r>[x]`, `\sin x`},
		{`<acc><e>[x]</e></acc><acc><accPr><chr val="&#x20D7;"/></accPr><e>[v]</e></acc>`, `\hat{x}\vec{v}`},
		{`<bar><barPr><pos val="top"/></barPr><e>[z]</e></bar><groupChr><e>[a]</e></groupChr>`, `\overline{z}\underbrace{a}`},
		{`<f><fPr><type val="noBar"/></fPr><num>[n]</num><den>[k]</den></f>`, `\genfrac{}{}{0pt}{}{n}{k}`},
		{`<r><rPr><nor/></rPr><t>if 5%</t></r><r><rPr><scr val="double-struck"/></rPr><t>R</t></r>`, `\text{if 5\%}\mathbb{R}`},
		{`[a]<del>[b]</del><phant><phantPr><show val="0"/></phantPr><e>[c]</e></phant>`, `a`},
	} {
		archive := open(t, "<oMath>"+runs.Replace(test.equation)+"</oMath>")
		var b document.Builder
		office.WriteEquation(&b, archive.Part("part.xml").Watched())
		if got := b.Document().Text(); got != test.want || archive.Unread() != "" {
			t.Errorf("got %s with the reason %q, want %s", got, archive.Unread(), test.want)
		}
	}
}
