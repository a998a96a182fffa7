package writing

import "testing"

func TestIsUnspaced(t *testing.T) {
	for text, want := range map[string]bool{"漢字々ひらがなカーｶｰ𠮷ไทยລາວမြန်ខ្មែរ": true, "aé яאहि한。—": false} {
		for _, r := range text {
			if IsUnspaced(r) != want {
				t.Errorf("%c: got %v", r, !want)
			}
		}
	}
}
