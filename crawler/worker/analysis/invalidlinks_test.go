package analysis

import (
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

func TestOnlyWhatNoVisitorCanFollowIsInvalid(t *testing.T) {
	base := weburl.NewNormalizer(nil).Base("https://a.test/", "")
	for hrefs, want := range map[string]bool{
		"htp://a.test HTPS://a.test ttps://a.test hhttp://a.test htpt://a.test htttps://a.test httpss://a.test mailo:x@a.test": true,
		"http:// https://a..test/ http://[x http://a.test:port/ //":                                                            true,
		"/a https://a.test mailto:x@a.test tel:1 javascript:go() ftp://a.test sftp://a.test ssh://a.test hkps://a.test":        false,
		"git+https://a.test x-safari-https://a.test slack://open data:,x sms:1 maps:q mail:x":                                  false,
	} {
		for href := range strings.FieldsSeq(hrefs) {
			if reason := whyInvalid(base, href); (reason != "") != want {
				t.Errorf("whyInvalid(%q) is %q", href, reason)
			}
		}
	}
}
