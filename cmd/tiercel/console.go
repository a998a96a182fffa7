package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"time"

	xterm "golang.org/x/term"

	"github.com/tiercel-crawler/tiercel/internal/text/term"
)

// console is a slog.Handler that writes plain lines. On a terminal it also
// keeps a status line below them.
type console struct {
	*screen
	attrs string // formatted
}

type screen struct {
	file  *os.File
	live  bool // a terminal that can redraw a line
	level slog.LevelVar

	mu     sync.Mutex
	status string
}

func newConsole(file *os.File) *console {
	return &console{screen: &screen{file: file, live: isTerminal(file) && os.Getenv("TERM") != "dumb"}}
}

func (c *console) Enabled(_ context.Context, level slog.Level) bool { return level >= c.level.Level() }

func (c *console) WithGroup(string) slog.Handler { return c }

func (c *console) WithAttrs(attrs []slog.Attr) slog.Handler {
	with := *c
	for _, attr := range attrs {
		with.attrs += formatAttr(attr)
	}
	return &with
}

func (c *console) Handle(_ context.Context, record slog.Record) error {
	var line strings.Builder
	if !c.live {
		line.WriteString(record.Time.Format(time.DateOnly + " "))
	}
	line.WriteString(record.Time.Format(time.TimeOnly + " "))
	if record.Level >= slog.LevelWarn {
		line.WriteString("warning: ")
	}
	line.WriteString(record.Message + c.attrs)
	record.Attrs(func(attr slog.Attr) bool {
		line.WriteString(formatAttr(attr))
		return true
	})

	c.mu.Lock()
	defer c.mu.Unlock()
	_, err := fmt.Fprint(c.file, c.eraser(), term.Safe(line.String()), "\n", c.status)
	return err
}

func formatAttr(attr slog.Attr) string {
	value := attr.Value.String()
	if strings.Contains(value, " ") {
		value = `"` + value + `"`
	}
	return " " + attr.Key + "=" + value
}

// setStatus replaces the status line by the first form that fits. They must be plain ASCII.
func (s *screen) setStatus(status string, shorter ...string) {
	if !s.live {
		return
	}
	if width, _, err := xterm.GetSize(int(s.file.Fd())); err == nil && width > 0 {
		for ; len(status) >= width && len(shorter) > 0; shorter = shorter[1:] {
			status = shorter[0]
		}
		status = status[:min(len(status), width-1)] // a wrapped line could not be erased
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	fmt.Fprint(s.file, s.eraser(), status)
	s.status = status
}

// eraser uses no escape sequences, so it works in every terminal.
func (s *screen) eraser() string {
	if s.status == "" {
		return ""
	}
	return "\r" + strings.Repeat(" ", len(s.status)) + "\r"
}
