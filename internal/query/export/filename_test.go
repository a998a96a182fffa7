package export

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

func TestFileNamesAreReadable(t *testing.T) {
	hash := regexp.MustCompile(`-[a-z2-7]{10}\.md$`)
	for address, want := range map[string]string{
		"https://a.test/":                        "a.test/index",
		"http://a.test:8080/Docs/Intro.html?p=2": "a.test-8080/docs/intro-p-2",
		"https://a.test/caf%C3%A9/":              "a.test/café/index",
		"https://a.test/CON/x":                   "a.test/_con/x",
		"https://a.test/1/2/3/4/5/6":             "a.test/1/2/3/4/5-6",
	} {
		wantEqual(t, hash.ReplaceAllString(filepath.ToSlash(fileName(address)), ""), want)
	}
}

func TestFileNamesIgnoringCaseStillDiffer(t *testing.T) {
	seen := map[string]bool{}
	for _, path := range []string{"/a", "/A", "/a/", "/a.html", "/a?", "/a//", "/%C3%A9", "/e%CC%81"} {
		name := strings.ToLower(fileName("https://a.test" + path))
		if seen[name] {
			t.Errorf("%s has the name of another: %s", path, name)
		}
		seen[name] = true
	}
}

func FuzzFileName(f *testing.F) {
	for _, address := range []string{
		"http://nul.test/aux/com1/lpt%C2%B9/prn.txt", "http://[2001:db8::1]:81/%2E%2E%2F%2E%2E%2Fx/%5C..%5Cy",
		"http://a.test/a./b%20/c:d/%00%1B*%3F%22%3C%3E%7C", "http://a.test./.git/%FF/CONIN$/x",
		"http://" + strings.Repeat("host.", 40) + "test" + strings.Repeat("/"+strings.Repeat("語", 20), 8),
	} {
		f.Add(address)
	}
	refused := regexp.MustCompile(`(?i)[\x00-\x1f<>:"\\|?*]|^\.|^$|[. ]$|^(con|prn|aux|nul|(com|lpt)[0-9¹²³])(\.|$)`)
	f.Fuzz(func(t *testing.T, text string) {
		address, err := weburl.NewNormalizer(nil).Parse(text)
		if err != nil {
			t.Skip(err)
		}
		name := fileName(address)
		for part := range strings.SplitSeq(filepath.ToSlash(name), "/") {
			if refused.MatchString(part) || len(name) > 200 || !filepath.IsLocal(name) {
				t.Errorf("%s got the name %q", address, name)
			}
		}
	})
}
