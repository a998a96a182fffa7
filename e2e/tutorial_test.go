//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
)

const tutorialFolder = repository + "/docs/tutorial"

// The tutorial's YAML is added to the config, and its console blocks are typed and must print what they show.
func TestTheTutorialWorks(t *testing.T) {
	f := newFolder(t)
	expect.NoError(t, os.CopyFS(f.dir, os.DirFS(tutorialFolder)))
	config := strings.Replace(f.read("tiercel.yaml"), "http://127.0.0.1:8070", f.serveTutorial(), 1)
	f.write("tiercel.yaml", config)

	page, err := os.ReadFile(tutorialFolder + ".md")
	expect.NoError(t, err)
	typed := 0
	for _, block := range regexp.MustCompile("(?ms)^```(console|yaml)\n(.*?)^```").FindAllStringSubmatch(string(page), -1) {
		if block[1] == "yaml" {
			config += block[2]
			f.write("tiercel.yaml", config)
			continue
		}
		for _, step := range strings.Split("\n"+block[2], "\n$ ")[1:] {
			command, shown, _ := strings.Cut(step, "\n")
			p := f.tiercel(invocationsIn(command)[0].args...).exits(0)
			if !matchesShown(p.stderr.String()+p.stdout.String(), shown) {
				t.Errorf("the tutorial shows\n%s\nbut %s", shown, p)
			}
			typed++
		}
	}
	if typed == 0 {
		t.Error("the tutorial has no commands")
	}
}

func (f *folder) read(name string) string {
	f.t.Helper()
	content, err := os.ReadFile(f.path(name))
	expect.NoError(f.t, err)
	return string(content)
}

// serveTutorial starts the tutorial's server on a free port, and returns its URL.
func (f *folder) serveTutorial() string {
	f.t.Helper()
	output, err := exec.Command("go", "build", "-o", f.path("server"), tutorialFolder).CombinedOutput()
	if err != nil {
		f.t.Fatalf("%v: %s", err, output)
	}
	cmd := exec.Command(f.path("server"), "-addr", "127.0.0.1:0")
	cmd.Dir = f.dir
	server := launch(f.t, cmd)
	server.await("an address", func() bool { return strings.Contains(server.stdout.String(), "Ctrl-C") })
	return regexp.MustCompile(`http://[\d.:]+`).FindString(server.stdout.String())
}

// matchesShown reports whether output has what the manual shows, in which "..." stands for any text.
func matchesShown(output, shown string) bool {
	for part := range strings.SplitSeq(shown, "...") {
		var found bool
		_, output, found = strings.Cut(output, strings.TrimSpace(part))
		if !found {
			return false
		}
	}
	return true
}
