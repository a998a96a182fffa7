//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
	"github.com/tiercel-crawler/tiercel/storage"
)

const readme = repository + "/README.md"

// documented returns the commands in a page's shell blocks. In a console block,
// only the lines with a prompt are commands.
func documented(t *testing.T, page string) (found []invocation) {
	t.Helper()
	text, err := os.ReadFile(page)
	expect.NoError(t, err)
	blocks := regexp.MustCompile("(?ms)^ *```(sh|bash|shell|console)\n(.*?)^ *```")
	prompted := regexp.MustCompile(`(?m)^ *\$ (?:.*\\\n)*.*\n`)
	for _, block := range blocks.FindAllStringSubmatch(string(text), -1) {
		script := block[2]
		if block[1] == "console" {
			script = strings.Join(prompted.FindAllString(script, -1), "")
		}
		found = append(found, invocationsIn(script)...)
	}
	return found
}

func TestDocumentedCommandsExist(t *testing.T) {
	pages, err := filepath.Glob(repository + "/docs/*.md")
	expect.NoError(t, err)
	for _, page := range append(pages, readme) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			f := newFolder(t)
			for _, command := range documented(t, page) {
				f.recognises(command)
			}
		})
	}
}

// The commands run in order and in one folder, as a reader would type them.
func TestReadmeCommandsWork(t *testing.T) {
	f, commands := newFolder(t), documented(t, readme)
	if len(commands) == 0 {
		t.Fatal("the README has no commands in sh blocks")
	}
	site := standInForExamples(t, commands)
	expect.NoError(t, os.CopyFS(f.path("configs"), os.DirFS(repository+"/configs")))
	for _, command := range commands {
		if command.is("worker") || len(command.flag("--nats")) > 0 {
			continue // these need a broker
		}
		for _, name := range command.flag("--seeds") {
			if name != "-" {
				f.write(name, site.URL("/\n"))
			}
		}
		cmd := f.command(onFreePorts(command)...)
		cmd.Stdin = strings.NewReader(site.URL("/\n"))
		p := launch(t, cmd)
		f.interruptIfEndless(command, p)
		p.exits(0)
		if command.output != "" && filepath.IsLocal(command.output) {
			f.write(command.output, p.stdout.String())
		}
	}
}

// standInForExamples points the commands at a site that has every page of example.com that they name.
func standInForExamples(t *testing.T, commands []invocation) *testweb.Site {
	t.Helper()
	site, home := testweb.NewSite(t), testweb.Article("home", "/copy")
	site.Set("/copy", testweb.Article("home"))
	example := regexp.MustCompile(`^https?://(?:[\w-]+\.)*example\.(?:com|org|net)\b`)
	for _, command := range commands {
		for n, arg := range command.args {
			if origin := example.FindString(arg); origin != "" {
				path := "/" + strings.TrimPrefix(arg[len(origin):], "/")
				home.Links = append(home.Links, path)
				site.Set(path, testweb.Article(path, "/"))
				command.args[n] = site.URL(path)
			}
		}
	}
	site.Set("/", home)
	return site
}

// onFreePorts relies on the last value of a flag being the one that counts.
func onFreePorts(command invocation) []string {
	switch {
	case command.is("serve"):
		return append(command.args, "--addr=127.0.0.1:0")
	case len(command.flag("--serve")) > 0:
		return append(command.args, "--serve=127.0.0.1:0")
	}
	return command.args
}

// interruptIfEndless presses Ctrl-C once a command that keeps running has begun its work.
func (f *folder) interruptIfEndless(command invocation, p *process) {
	f.t.Helper()
	switch {
	case command.is("crawl") && slices.Contains(command.args, "--watch"):
		names := append([]string{database}, command.flag("--db")...)
		p.await("a stored page", func() bool { return f.isCrawling(names[len(names)-1]) })
	case command.is("serve"):
		p.await("an address", func() bool { return strings.Contains(p.stdout.String()+p.stderr.String(), "http://") })
	default:
		return
	}
	p.signal(os.Interrupt)
}

// isCrawling reports whether a crawl holds a database, and has stored a page.
func (f *folder) isCrawling(name string) bool {
	db, err := storage.Open(f.t.Context(), f.path(name))
	if err != nil {
		return false
	}
	defer db.Close()
	for _, err := range db.Query(f.t.Context(), `SELECT 1 FROM pages WHERE state = 'ok'`) {
		return err == nil && db.Running()
	}
	return false
}
