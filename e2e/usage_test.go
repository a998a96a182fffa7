package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

func TestBadUsageExitsTwoAndWritesNothing(t *testing.T) {
	f, site := newFolder(t), testweb.NewSite(t)
	f.write("typo.yaml", "# mine\nfetch:\n  dealy: 1s\n")
	f.write("value.yaml", "scope:\n  max_depth: 2\nfetch:\n  timeout: soon\n")
	f.write("syntax.yaml", "fetch:\n\tdelay: 1s\n")
	f.staysAsItIs()
	for line, logged := range map[string][]string{
		"crawll":                          {"unknown command", "crawl\n"},
		"crawl URL --dept 1":              {"unknown flag: --dept", "tiercel crawl --help"},
		"crawl URL --for soon":            {"--for", "soon"},
		"crawl URL --max-pages 0":         {"--max-pages"},
		"crawl URL --depth deep":          {"scope.max_depth", "deep"},
		"crawl URL --exclude (":           {"scope.exclude"},
		"crawl URL --db=":                 {"--db"},
		"crawl URL --set fetch.dealy=1s":  {"fetch.dealy", "delay"},
		"crawl URL --config typo.yaml":    {"typo.yaml:3", "fetch.dealy", "delay"},
		"crawl URL --config value.yaml":   {"value.yaml:4", "fetch.timeout", "soon"},
		"crawl URL --config syntax.yaml":  {"syntax.yaml:2"},
		"crawl URL --config missing.yaml": {"missing.yaml"},
		"crawl --seeds missing.txt":       {"--seeds", "missing.txt"},
		"crawl":                           {"no seeds", "give a URL"},
		"add":                             {"give a URL"},
		"rank now":                        {"now"},
		"demo --config typo.yaml":         {"typo.yaml:3"},
	} {
		p := f.tiercel(strings.Fields(strings.Replace(line, "URL", site.URL("/"), 1))...).exits(2, logged...)
		if p.stdout.String() != "" {
			t.Errorf("an error on standard output: %s", p)
		}
	}
	if hits := site.Hits(); len(hits) > 0 {
		t.Errorf("%s was requested", hits[0].Path)
	}
}

func TestPlainFlagsAndSetApplyInOrder(t *testing.T) {
	f, site := newFolder(t), newTree(t, 7)
	f.tiercel("crawl", site.URL("/0"), "--depth", "1", "--exclude", "/2$", "--set", "fetch.delay=0s").exits(0)
	f.wantStored(2)
	f.tiercel("crawl", "--depth", "1", "--set", "scope.max_depth=2", noDelay).exits(0)
	f.wantStored(4) // what was excluded still is
}

func TestEveryCommandStartsFromTheCrawlsSettings(t *testing.T) {
	f := newFolder(t)
	f.write("news.yaml", "layers.budget: 500\nscope.exclude: /file\n")
	f.write("tiercel.yaml", "layers.budget: 7\n")
	f.tiercel("crawl", newTree(t, 1).URL("/0"), noDelay, "--config", "news.yaml", "--exclude", "/first", "--depth", "3").exits(0)
	f.tiercel("crawl", "--exclude", "/second").exits(0, "scope.max_depth=3", "scope.exclude=[/file, /second]", "to use tiercel.yaml")
	f.tiercel("simulate", "--set", "layers.budget=9").exits(0)
	f.tiercel("rank", "--unset", "scope.max_depth").exits(0)
	printed := f.tiercel("config").exits(0).stdout.String()
	for _, want := range []string{"budget: 500", "max_depth: -1", "- /second"} {
		if !strings.Contains(printed, want) {
			t.Errorf("the config lacks %q", want)
		}
	}
}

func TestACrawlCanBeLookedAtWhileItsConfigIsHalfEdited(t *testing.T) {
	f := newFolder(t)
	f.tiercel("crawl", newTree(t, 1).URL("/0"), noDelay).exits(0)
	f.write("tiercel.yaml", "layers: [")
	f.tiercel("status").exits(0)
	f.tiercel("crawl").exits(2, "tiercel.yaml")
}

func TestVersion(t *testing.T) {
	p := newFolder(t).tiercel("--version").exits(0)
	if !regexp.MustCompile(`^tiercel version (dev|\d+\.\d+\.\d+\S*)\n$`).MatchString(p.stdout.String()) {
		t.Errorf("no version: %s", p)
	}
}

func TestCompletion(t *testing.T) {
	f := newFolder(t)
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		f.tiercel("completion", shell).exits(0).prints("tiercel", "__complete")
	}
	f.tiercel("__complete", "cr").exits(0).prints("crawl\t")
	f.tiercel("__complete", "crawl", "--wa").exits(0).prints("--watch\t")
	f.tiercel("__complete", "crawl", "--set", "fetch.").exits(0).prints("fetch.delay=\n")
}

func TestEveryCommandHasAnExample(t *testing.T) {
	f := newFolder(t)
	commands := regexp.MustCompile(`(?m)^(\w+)\t`).FindAllStringSubmatch(f.tiercel("__complete", "").exits(0).stdout.String(), -1)
	if len(commands) == 0 {
		t.Fatal("no commands are offered")
	}
	for _, command := range commands {
		name := command[1]
		if name == "help" || name == "completion" { // cobra's own
			continue
		}
		help := f.tiercel(name, "--help").exits(0)
		_, examples, _ := strings.Cut(help.stdout.String(), "\nExamples:\n")
		examples, _, _ = strings.Cut(examples, "\nFlags:\n")
		shown := false
		for _, example := range invocationsIn(examples) {
			f.recognises(example)
			shown = shown || example.is(name)
		}
		if !shown {
			t.Errorf("no example of %s: %s", name, help)
		}
	}
}
