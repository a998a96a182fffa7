package pdfium

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler/filter/pdf/pdftest"
)

func generous() Limits {
	return Limits{Pages: 100, Text: 1 << 20, Memory: 256 << 20, Time: time.Minute, PageTime: time.Minute}
}

func hello() pdftest.Page { return pdftest.Lines(50, 200, "Hello, world") }

func wantHello(t *testing.T, e *Engine, data []byte) {
	t.Helper()
	file, err := e.Extract(t.Context(), data)
	if err != nil || file.Pages[0].Runs[0].Text != "Hello, world" {
		t.Fatalf("got %+v and %v, want the page's text", file, err)
	}
}

func TestEachLimitIsNamedAndLeavesTheEngineWhole(t *testing.T) {
	e := NewEngine(generous())
	defer e.Close()
	good := pdftest.File{Pages: []pdftest.Page{hello(), hello()}}.Bytes()
	heavy := pdftest.File{Pages: []pdftest.Page{{{Raw: strings.Repeat("0 0 1 1 re f ", 500_000)}}}}.Bytes()
	for _, test := range []struct {
		lower func(*Limits)
		file  []byte
		want  string
	}{
		{func(l *Limits) { l.Pages = 1 }, good, "2 pages, more than the limit of 1"},
		{func(l *Limits) { l.Text = 20 }, good, "limit of 20 characters"},
		{func(l *Limits) { l.Memory = 32 << 20 }, heavy, "more memory than the limit of 32 MiB"},
		{func(l *Limits) { l.Time = 20 * time.Millisecond }, heavy, "reading the PDF took longer than the limit of 0.02 s"},
		{func(l *Limits) { l.PageTime = 20 * time.Millisecond }, heavy, "reading a page of the PDF took longer"},
	} {
		test.lower(&e.limits)
		if _, err := e.Extract(t.Context(), test.file); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
		e.limits = generous()
		wantHello(t, e, good)
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := e.Extract(ctx, heavy); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want it cancelled", err)
	}
}

func TestOutlineWithACycleEnds(t *testing.T) {
	e := NewEngine(generous())
	defer e.Close()
	data := pdftest.File{Pages: []pdftest.Page{hello()}, Outline: []pdftest.Bookmark{{Title: "A"}, {Title: "B"}}}.Bytes()
	looped := bytes.Replace(data, []byte("/Next 14 0 R"), []byte("/Next 12 0 R"), 1)
	if bytes.Equal(looped, data) {
		t.Fatal("the outline is not where the test expects it")
	}
	wantHello(t, e, looped)
}

func TestTheWaitForAnotherCompilerEndsAndTakesNoSimulatedTime(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	unlock := lockWithin(path, time.Minute)
	lockWithin(path, time.Millisecond)() // it gives up

	var released atomic.Bool
	time.AfterFunc(20*time.Millisecond, func() {
		released.Store(true)
		unlock()
	})
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		defer lockWithin(path, time.Minute)()
		if waited := time.Since(began); waited != 0 || !released.Load() {
			t.Errorf("it waited %v, and the lock was released: %v", waited, released.Load())
		}
	})
}
