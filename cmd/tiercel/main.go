// Command tiercel is a web crawler with duplicate detection built in.
package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/text/term"
)

const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	a := &app{console: newConsole(os.Stderr), hangups: make(chan os.Signal, 1)}
	a.log = slog.New(a.console)
	slog.SetLogLoggerLevel(slog.LevelDebug) // net/http reports odd servers through the standard logger
	slog.SetDefault(a.log)
	limitGarbage()

	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(a.hangups, syscall.SIGHUP)
	}
	go stopOnSignal(stop, a.hangups, a.log)

	root := rootCommand(a)
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	a.console.setStatus("")
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		a.log.Info("stopped before it was done")
		return exitFailed
	}
	for line := range strings.Lines("tiercel: " + err.Error()) {
		fmt.Fprintln(os.Stderr, term.Safe(strings.TrimSuffix(line, "\n")))
	}
	_, isConfig := errors.AsType[*config.Error](err)
	if isConfig {
		return exitUsage
	}
	_, isUsage := errors.AsType[usageError](err)
	if isUsage || !a.started {
		fmt.Fprintf(os.Stderr, "See `%s --help`.\n", cmd.CommandPath())
		return exitUsage
	}
	_, isPath := errors.AsType[*fs.PathError](err)
	if !isPath && errors.Is(err, fs.ErrNotExist) {
		fmt.Fprintln(os.Stderr, "Start one with `tiercel crawl URL`, or name another file with --db.")
	}
	return exitFailed
}

// limitGarbage sets what GOGC and GOMEMLIMIT leave open.
func limitGarbage() {
	// A few huge pages make a crawl's peak, which Go's default would double. Collecting is cheap here.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(65)
	}
	// In a container, collect garbage before its limit is reached. Outside one there is nothing to set.
	_, _ = memlimit.Set(memlimit.WithRatio(1), memlimit.WithProvider(func() (uint64, error) {
		container, err := memlimit.FromCgroup()
		return heapLimit(container), err
	}))
}

// heapLimit returns how much of a container's memory Go may use. The rest is for the program's
// code and for SQLite, which Go does not count, and which take the greater part of a small one.
func heapLimit(container uint64) uint64 {
	const uncounted = 112 << 20
	if container < 2*uncounted {
		return container / 2
	}
	return min(container-uncounted, container/10*7)
}

// stopOnSignal asks for a clean stop at the first Ctrl-C, and exits at the second.
func stopOnSignal(stop func(), hangups <-chan os.Signal, log *slog.Logger) {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	select {
	case <-signals:
	case <-hangups:
	}
	log.Info("stopping; press Ctrl-C again to quit at once")
	stop()
	<-signals
	os.Exit(exitInterrupted)
}

// usageError is a mistake on the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }
