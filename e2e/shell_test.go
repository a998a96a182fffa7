package e2e

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// invocation is a tiercel command as a document shows it.
type invocation struct {
	args   []string
	output string // the file after a >, if any
}

func (i invocation) is(command string) bool { return len(i.args) > 0 && i.args[0] == command }

// flag returns the values that are given for a flag.
func (i invocation) flag(name string) (values []string) {
	for n, arg := range i.args {
		if value, joined := strings.CutPrefix(arg, name+"="); joined {
			values = append(values, value)
		} else if arg == name && n+1 < len(i.args) {
			values = append(values, i.args[n+1])
		}
	}
	return values
}

// invocationsIn reads as much of a shell's syntax as documents use.
func invocationsIn(script string) (found []invocation) {
	var (
		token  = regexp.MustCompile(`#.*|\\\n|\d?>&\d|\d?>>?|[\n|&;<]|(?:[^\s|&;<>'"]|'[^']*'|"[^"]*")+`)
		quoted = regexp.MustCompile(`'([^']*)'|"([^"]*)"`)
		words  []string
	)
	for _, text := range token.FindAllString(script+"\n", -1) {
		switch {
		case text[0] == '#', text == "\\\n":
		case slices.Contains([]string{"\n", "|", "&", ";"}, text):
			if one, ok := parseInvocation(words); ok {
				for n, arg := range one.args {
					one.args[n] = quoted.ReplaceAllString(arg, "$1$2")
				}
				found = append(found, one)
			}
			words = nil
		default:
			words = append(words, text)
		}
	}
	return found
}

func parseInvocation(words []string) (one invocation, ok bool) {
	lead := regexp.MustCompile(`^(\$|sudo|go|run|\w+=.*)$`)
	for len(words) > 0 && lead.MatchString(words[0]) {
		words = words[1:]
	}
	if len(words) == 0 || !slices.Contains([]string{"tiercel", "./tiercel", "./cmd/tiercel"}, words[0]) {
		return one, false
	}
	one.args = words[1:]
	if at := slices.Index(words, ">"); at >= 0 && at+1 < len(words) {
		one.output = words[at+1]
	}
	if at := slices.IndexFunc(one.args, regexp.MustCompile(`^\d?[<>]`).MatchString); at >= 0 {
		one.args = one.args[:at]
	}
	return one, true
}

// recognises expects the binary to know an invocation's command, flags and settings. It runs none of it.
func (f *folder) recognises(i invocation) {
	f.t.Helper()
	at := slices.Index(i.args, "--")
	if at < 0 {
		at = len(i.args)
	}
	f.tiercel(slices.Insert(slices.Clone(i.args), at, "--help")...).exits(0)
	if settings := i.flag("--set"); len(settings) > 0 {
		args := []string{"config"}
		for _, setting := range settings {
			args = append(args, "--set", setting)
		}
		f.tiercel(args...).exits(0)
	}
}

func TestInvocationsIn(t *testing.T) {
	got := invocationsIn(`go run ./cmd/tiercel demo   # it's quick
go install ./cmd/tiercel
$ TOKEN=x tiercel crawl \
    --exclude '/a|b/' http://a.test/#top && tiercel config > my.yaml
cat list | ./tiercel add --seeds - 2>&1 | tail
tiercel sql "SELECT 'a;b'
  WHERE 1 > 0"`)
	want := []invocation{
		{args: []string{"demo"}},
		{args: []string{"crawl", "--exclude", "/a|b/", "http://a.test/#top"}},
		{args: []string{"config"}, output: "my.yaml"},
		{args: []string{"add", "--seeds", "-"}},
		{args: []string{"sql", "SELECT 'a;b'\n  WHERE 1 > 0"}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
