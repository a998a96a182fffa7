package diff

import "testing"

func TestAnotherParagraphBreakIsNoOtherText(t *testing.T) {
	for _, test := range []struct{ before, after, want string }{
		{
			"The falcon hunts. It stoops fast. It eats.", "The falcon hunts.\nIt stoops fast.\nIt eats.",
			"~ The falcon hunts.{+ ¶+} It stoops fast.{+ ¶+} It eats.\n",
		},
		{
			"The falcon hunts.\nIt stoops fast. It eats pigeons.", "The falcon hunts. It stoops fast.\nIt eats pigeons.",
			"~ The falcon hunts.[- ¶-] It stoops fast.{+ ¶+} It eats pigeons.\n",
		},
		{"隼は速く飛ぶ。鳩を食べる。", "隼は速く飛ぶ。\n鳩を食べる。", "~ 隼は速く飛ぶ。{+ ¶ +}鳩を食べる。\n"},
		{"12", "1\n2", "- 12\n+ 1\n+ 2\n"},
	} {
		if got := Compare(Version{Text: test.before}, Version{Text: test.after}).String(); got != test.want {
			t.Errorf("from %q to %q is\n%s, want\n%s", test.before, test.after, got, test.want)
		}
	}
}
