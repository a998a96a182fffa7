package analysis

import (
	"strings"
	"testing"
)

func TestIsHreflang(t *testing.T) {
	for codes, want := range map[string]bool{
		"en de-AT EN-gb x-default X-Default zh-Hant zh-Hans-CN uk he iw no":                    true,
		"english eng fil es-419 en-001 en_US en-UK en-EU us-en gb jp en- -US en-GB-x x de-deu": false,
	} {
		for code := range strings.FieldsSeq(codes) {
			if isHreflang(code) != want {
				t.Errorf("isHreflang(%q) is %t", code, !want)
			}
		}
	}
}
