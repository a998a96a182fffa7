package config

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

// storedCrawl passes its choices from run to run as a database does.
type storedCrawl struct {
	t    *testing.T
	json []byte
}

func newStoredCrawl(t *testing.T) *storedCrawl {
	t.Helper()
	return &storedCrawl{t, []byte("{}")}
}

func (c *storedCrawl) run(source Source) *Run {
	c.t.Helper()
	var choices Choices
	if err := json.Unmarshal(c.json, &choices); err != nil {
		c.t.Fatal(err)
	}
	run, err := choices.Resolve(source)
	if err != nil {
		c.t.Fatal(err)
	}
	if c.json, err = json.Marshal(run.Choices); err != nil {
		c.t.Fatal(err)
	}
	return run
}

func (c *storedCrawl) want(source Source, want string) *Run {
	c.t.Helper()
	run := c.run(source)
	if got := run.Describe(run.Changed(Default())); got != want {
		c.t.Errorf("%+v gives %q, want %q", source, got, want)
	}
	return run
}

func set(assignments ...string) Source { return Source{Set: assignments} }

func rewrite(t *testing.T, file, content string) {
	t.Helper()
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func wantKeys(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: %q, want %q", what, got, want)
	}
}

func TestAFlagHoldsUntilItsKeyIsGivenAgain(t *testing.T) {
	c := newStoredCrawl(t)
	c.run(set("scope.max_depth=1", "fetch.delay=1s"))
	run := c.want(set("fetch.delay=2s"), "scope.max_depth=1, fetch.delay=2s")
	wantKeys(t, "taken over", run.TakenOver(), "scope.max_depth")
	wantKeys(t, "edited", run.Edited, "fetch.delay")
	c.want(Source{Unset: []string{"scope.max_depth"}}, "fetch.delay=2s")
	c.want(set("fetch.delay=250ms"), "")
	wantKeys(t, "taken over", c.run(Source{}).TakenOver())

	_, err := Load(Source{Unset: []string{"scope.depth"}})
	assertError(t, "--unset", err, "did you mean scope.max_depth")
}

func TestAFlagHoldsUntilItsValueInTheFileChanges(t *testing.T) {
	c, file := newStoredCrawl(t), writeFile(t, "scope.max_depth: 5")
	c.run(Source{File: file, Set: []string{"scope.max_depth=1", "fetch.retries=7"}})
	rewrite(t, file, "# a comment\nscope: {max_depth: 5}\nfetch.delay: 1s")
	c.want(Source{}, "scope.max_depth=1, fetch.delay=1s, fetch.retries=7")
	rewrite(t, file, "scope.max_depth: 4\nfetch.retries: 2")
	c.want(Source{}, "scope.max_depth=4")
}

func TestItemsAreAddedOnce(t *testing.T) {
	c, file := newStoredCrawl(t), writeFile(t, "scope.exclude: /a")
	nightly := Source{File: file, Set: []string{"scope.exclude+=/b", "extract+={name: n, selector: p}"}}
	c.run(nightly)
	wantKeys(t, "edited", c.run(nightly).Edited)
	c.want(set("scope.exclude+=/c", "extract="), "scope.exclude=[/a, /b, /c]")
	c.want(Source{Unset: []string{"scope.exclude"}, Set: []string{"scope.exclude+=/d"}}, "scope.exclude=[/a, /d]")
}

func TestWhichFileCounts(t *testing.T) {
	c := newStoredCrawl(t)
	own, other, nearby := writeFile(t, "fetch.retries: 3"), writeFile(t, "fetch.delay: 4s"), writeFile(t, "fetch.retries: 5")
	c.want(Source{DefaultFile: nearby + ".missing"}, "")
	c.want(Source{DefaultFile: nearby}, "fetch.retries=5")
	c.want(Source{File: own, DefaultFile: nearby}, "fetch.retries=3")
	c.want(Source{DefaultFile: nearby}, "fetch.retries=3")
	c.want(Source{File: other}, "fetch.delay=4s")
	if err := os.Remove(other); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if !c.want(Source{DefaultFile: nearby}, "fetch.delay=4s").FileIsGone {
			t.Error("the file is not known to be gone")
		}
	}
	if CanReadAgain("/dev/stdin") {
		t.Error("a later run would take its own input for the config")
	}
}

func TestACappedMinIntervalComesBack(t *testing.T) {
	c := newStoredCrawl(t)
	c.run(set("layers.daily.interval=1h", "layers.base.min_interval=10d"))
	run := c.run(set("layers.daily.interval=12h", "layers.base.interval=5d"))
	if daily, base := run.Layers.Daily.MinInterval, run.Layers.Base.MinInterval; daily != 4*time.Hour || base != 5*day {
		t.Errorf("the min_intervals are %v and %v", daily, base)
	}
}

func TestAccessKeysAreNeverStoredNorForgotten(t *testing.T) {
	c := newStoredCrawl(t)
	file := writeFile(t, "notify.webhooks: {url: 'https://chat.test/hunter2', secret_env: S}")
	first := c.run(Source{File: file, Set: []string{"fetch.proxy=http://hunter2.test:1"}})
	if strings.Contains(string(c.json), "hunter2") {
		t.Errorf("stored: %s", c.json)
	}
	reloaded, err := first.Choices.Resolve(Source{})
	if err != nil || reloaded.Fetch.Proxy != first.Fetch.Proxy {
		t.Errorf("a reload within the run lost its proxy: %v", err)
	}

	run := c.run(Source{})
	wantKeys(t, "lost", run.Lost(), "fetch.proxy")
	assertError(t, "a run without the proxy", run.CheckAccess(AccessKeys()...), "--set fetch.proxy=")
	if err := os.Remove(file); err != nil {
		t.Fatal(err)
	}
	run = c.run(set("fetch.proxy="))
	assertError(t, "a run without the file", run.CheckAccess(AccessKeys()...), "notify.webhooks", file)
	c.run(set("notify.webhooks="))
	wantKeys(t, "lost", c.run(Source{}).Lost())
}

func TestEverySettingSurvivesBeingStored(t *testing.T) {
	for _, name := range []string{"default", "site-audit", "news-monitor", "search-corpus"} {
		c, file := newStoredCrawl(t), writeFile(t, readRepoFile(t, "configs/"+name+".yaml"))
		first := c.run(Source{File: file})
		if err := os.Remove(file); err != nil {
			t.Fatal(err)
		}
		again := c.run(Source{})
		wantKeys(t, name, again.Changed(first.Config), again.Lost()...)
	}
}

func TestGuardsThatANewSiteWouldInherit(t *testing.T) {
	c, file := newStoredCrawl(t), writeFile(t, "fetch: {per_host: 8, delay: 1s}")
	first := c.run(Source{DefaultFile: file, Set: []string{"fetch.obey_robots=false", "fetch.delay=0"}})
	wantKeys(t, "at first", first.InheritedGuards())
	const all Guards = "fetch.per_host=8, fetch.delay=0s, fetch.obey_robots=false"
	if later, own := first.GuardsForLaterSeeds(first.Config), first.OwnGuards(); later != all || own != all {
		t.Errorf("later seeds need %q, and it was given %q", later, own)
	}
	if !all.Cover("fetch.delay=0s") || all.Cover("fetch.delay=1ms") || Guards("").Cover(all) || !Guards("").Cover("") {
		t.Error("guards cover exactly those with the same values")
	}
	wantKeys(t, "with a flag", c.run(set("fetch.obey_robots=false")).InheritedGuards(), "fetch.per_host", "fetch.delay")

	settled, err := c.run(Source{File: file}).ForNewSite()
	if err != nil {
		t.Fatal(err)
	}
	wantKeys(t, "with the file", settled.InheritedGuards(), "fetch.obey_robots")
	if got := settled.GuardsForLaterSeeds(first.Config); got != "fetch.delay=0s, fetch.obey_robots=false" {
		t.Errorf("until the file applies, later seeds need %q", got)
	}
	if settled.Fetch.Delay != time.Second || settled.Origin("fetch.delay") != ByFile {
		t.Errorf("the delay is %v, by %s", settled.Fetch.Delay, settled.Origin("fetch.delay"))
	}
}

func TestThePrintedConfigSaysWhereValuesComeFrom(t *testing.T) {
	run := newStoredCrawl(t).run(Source{File: writeFile(t, "fetch.retries: 3"), Set: []string{"fetch.delay=1s"}})
	printed := string(run.YAML())
	for _, want := range []string{"# Set by a flag.\n  delay: 1s", "# Set by the config file.\n  retries: 3", "my.yaml"} {
		if !strings.Contains(printed, want) {
			t.Errorf("it lacks %q", want)
		}
	}
	assertEqual(t, "read back", mustParse(t, printed), run.Config)
}
