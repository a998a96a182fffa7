// Package chromium finds a Chromium-based browser and runs it without a network
// of its own. The browser is driven through pipes, so it ends when its parent does.
//
// Its names are not promised to other programs.
package chromium

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler/render/cdp"
	"github.com/tiercel-crawler/tiercel/internal/tempfolder"
)

const (
	startTimeout = time.Minute
	// exitTimeout is how long a browser has to end by itself before it is killed.
	exitTimeout = 2 * time.Second
)

// Options says how to start a browser.
type Options struct {
	Path      string
	UserAgent string
	// SecretVariables are left out of its environment.
	SecretVariables []string
	// MaxMessage is the size in bytes of the largest message that the browser may send.
	MaxMessage int
}

// Process is a running browser.
type Process struct {
	*cdp.Conn

	cmd      *exec.Cmd
	profile  tempfolder.Folder
	commands *os.File
	replies  *os.File
}

// Start returns a browser that has answered a first call. The caller must close it.
func Start(ctx context.Context, opts Options) (*Process, error) {
	profile, err := tempfolder.New()
	if err != nil {
		return nil, fmt.Errorf("make a folder for the browser: %w", err)
	}
	var stderr lastLine
	p := &Process{cmd: exec.Command(opts.Path, flags(profile.Path(), opts.UserAgent)...), profile: profile}
	p.cmd.Env = append(environmentWithout(opts.SecretVariables), "TZ=UTC") // times read the same on every machine
	p.cmd.Stderr, p.cmd.WaitDelay = &stderr, exitTimeout
	if err := p.launch(); err != nil {
		return nil, errors.Join(fmt.Errorf("start the browser: %w", err), profile.Remove())
	}
	p.Conn = cdp.NewConn(p.replies, p.commands, opts.MaxMessage)

	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, fmt.Errorf("no answer within %v", startTimeout))
	defer cancel()
	if err := p.Call(ctx, "", "Browser.getVersion", nil, nil); err != nil {
		p.Close()
		if errors.Is(err, cdp.ErrClosed) {
			err = fmt.Errorf("it ended at once (%s)", strings.TrimSuffix(p.cmd.ProcessState.String()+": "+stderr.text, ": "))
		}
		return nil, fmt.Errorf("the browser %s does not start: %w", opts.Path, err)
	}
	return p, nil
}

// environmentWithout also leaves out the credentials of brokers and proxies. The browser runs strangers' code, and needs none.
func environmentWithout(secrets []string) []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(secrets, name) || strings.HasPrefix(name, "NATS_") || strings.HasSuffix(strings.ToUpper(name), "_PROXY")
	})
}

func (p *Process) launch() error {
	input, commands, err := os.Pipe()
	if err != nil {
		return err
	}
	defer input.Close()
	replies, output, err := os.Pipe()
	if err != nil {
		return errors.Join(err, commands.Close())
	}
	defer output.Close()
	if err := startWithPipes(p.cmd, input, output); err != nil {
		return errors.Join(err, commands.Close(), replies.Close())
	}
	p.commands, p.replies = commands, replies
	return nil
}

// Close ends the browser with all its processes, and removes its folder.
func (p *Process) Close() {
	_ = p.commands.Close() // at which the browser exits
	select {
	case <-p.Done():
	case <-time.After(exitTimeout):
	}
	killAll(p.cmd.Process)
	_ = p.cmd.Wait() // how it ended makes no difference
	_ = p.replies.Close()
	_ = p.profile.Remove() // what is left is swept later
}

// PageMemory returns the bytes that the processes of pages hold. Only Linux tells; elsewhere it is 0.
func (p *Process) PageMemory(ctx context.Context) (bytes int64) {
	var info struct {
		ProcessInfo []struct {
			Type string
			ID   int
		}
	}
	if p.Call(ctx, "", "SystemInfo.getProcessInfo", nil, &info) != nil {
		return 0
	}
	for _, process := range info.ProcessInfo {
		statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", process.ID))
		if process.Type != "renderer" || err != nil {
			continue
		}
		var size, resident int64
		if _, err := fmt.Sscan(string(statm), &size, &resident); err == nil {
			bytes += resident * int64(os.Getpagesize())
		}
	}
	return bytes
}

// lastLine keeps the line of a browser's output that best explains its end: the
// fatal one, which a stack trace may follow, or else the last.
type lastLine struct{ text string }

func (l *lastLine) Write(output []byte) (int, error) {
	for line := range strings.Lines(string(output)) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.Contains(l.text, ":FATAL:") {
			l.text = fmt.Sprintf("%.500s", line)
		}
	}
	return len(output), nil
}
