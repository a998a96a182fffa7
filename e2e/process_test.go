package e2e

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
)

// patience bounds every wait. Only a test that fails uses it up.
const patience = time.Minute

// process is a run of the binary.
type process struct {
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr transcript
	done           chan struct{}
}

// launch starts a command, which lasts at most as long as the test.
func launch(t *testing.T, cmd *exec.Cmd) *process {
	t.Helper()
	p := &process{t: t, cmd: cmd, done: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = &p.stdout, &p.stderr
	expect.NoError(t, cmd.Start())
	go func() {
		defer close(p.done)
		_ = cmd.Wait() // ProcessState has the outcome
	}()
	t.Cleanup(p.kill)
	return p
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // it may have ended
	<-p.done
}

func (p *process) signal(signal os.Signal) {
	p.t.Helper()
	if err := p.cmd.Process.Signal(signal); err != nil {
		p.t.Fatalf("%v: %s", err, p)
	}
}

func (p *process) ended() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// await waits for something that the process is to bring about.
func (p *process) await(what string, happened func() bool) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); ; {
		began := time.Now()
		hopeless := p.ended() || began.After(deadline)
		if happened() {
			return
		}
		if hopeless {
			p.t.Fatalf("waited in vain for %s: %s", what, p)
		}
		select {
		case <-p.done:
		case <-time.After(5*time.Millisecond + time.Since(began)): // a costly look leaves the process its share of the CPU
		}
	}
}

func (p *process) awaitLog(text string) {
	p.t.Helper()
	p.await("the log to say "+text, func() bool { return strings.Contains(p.stderr.String(), text) })
}

// exits waits for the process to end with a code, having logged all the given texts.
func (p *process) exits(code int, logged ...string) *process {
	p.t.Helper()
	p.await("its end", p.ended)
	if got := p.cmd.ProcessState.ExitCode(); got != code {
		p.t.Fatalf("exit code %d, want %d: %s", got, code, p)
	}
	for _, text := range logged {
		if !strings.Contains(p.stderr.String(), text) {
			p.t.Errorf("standard error lacks %q: %s", text, p)
		}
	}
	return p
}

func (p *process) prints(texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		if !strings.Contains(p.stdout.String(), text) {
			p.t.Errorf("standard output lacks %q: %s", text, p)
		}
	}
}

func (p *process) String() string {
	return "tiercel " + strings.Join(p.cmd.Args[1:], " ") +
		"\n--- standard output\n" + p.stdout.String() + "--- standard error\n" + p.stderr.String()
}

// transcript is output that may be read while it is written.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (t *transcript) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(data)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}
