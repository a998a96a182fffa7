package cluster

import (
	"strings"
	"testing"
	"time"
)

const page = "http://a.test/"

// clockedTable is a taskTable on a clock that the test moves.
type clockedTable struct {
	*taskTable
	t   *testing.T
	now time.Time
}

func newClockedTable(t *testing.T) *clockedTable {
	t.Helper()
	const maxResult = 1 << 20
	return &clockedTable{newTaskTable(maxResult, Timing{}.orDefault()), t, time.Now()}
}

func (b *clockedTable) enter(url string) *entry {
	b.t.Helper()
	e, _, err := b.add(url)
	if err != nil {
		b.t.Fatal(err)
	}
	return e
}

func (b *clockedTable) claim(e *entry, token uint64, want bool) {
	b.t.Helper()
	if got := b.grant(&claim{delivery: delivery{e.id, token}}, b.now); got != want {
		b.t.Fatalf("claim %d granted = %t", token, got)
	}
}

func (b *clockedTable) send(e *entry, token uint64, offset, total int64, data string) (more bool) {
	b.addPart(&part{delivery{e.id, token}, offset, total, []byte(data)}, func(answer bool) { more = answer })
	return more
}

func (b *clockedTable) wantEnded(e *entry, want bool) {
	b.t.Helper()
	if got := len(e.done) > 0; got != want {
		b.t.Fatalf("the task has ended = %t", got)
	}
}

func TestRepeatedMessagesMakeOneResult(t *testing.T) {
	b := newClockedTable(t)
	e := b.enter(page)
	b.send(e, 1, 0, 2, "no") // before any claim
	b.claim(e, 1, true)
	b.claim(e, 1, true)
	b.claim(e, 2, false)
	if b.send(e, 2, 0, 2, "no") || !b.send(e, 1, 0, 6, "ab") || !b.send(e, 1, 2, 6, "cd") || !b.send(e, 1, 0, 6, "ab") {
		t.Fatal("only the worker that has the task should be asked for more")
	}
	b.wantEnded(e, false)
	b.send(e, 1, 4, 6, "ef")
	if r := <-e.done; string(r.data) != "abcdef" {
		t.Errorf("got %q, %v", r.data, r.err)
	}
	b.send(e, 1, 4, 6, "ef")
	b.claim(e, 1, false)
	b.wantEnded(e, false)
}

func TestALostWorkersLateResultIsIgnored(t *testing.T) {
	b := newClockedTable(t)
	first := b.enter(page)
	b.claim(first, 1, true)
	b.now = b.now.Add(b.timing.Silence)
	b.claim(first, 2, false)
	second := b.enter(page)
	b.claim(second, 3, true)
	b.send(first, 1, 0, 4, "late")
	if r := <-first.done; r.data != nil {
		t.Errorf("got %q", r.data)
	}
	b.wantEnded(first, false)
	b.wantEnded(second, false)
}

func TestUnusableParts(t *testing.T) {
	for cause, p := range map[string]part{"malformed": {Offset: 1, Total: 9}, "limit of 1 MiB": {Total: 2 << 20}} {
		b := newClockedTable(t)
		e := b.enter(page)
		b.claim(e, 1, true)
		b.send(e, 1, p.Offset, p.Total, "x")
		if r := <-e.done; r.err == nil || !strings.Contains(r.err.Error(), cause) {
			t.Errorf("got %v, want %q", r.err, cause)
		}
	}
}

func TestReconcileWithdrawsWhatNobodyHas(t *testing.T) {
	b := newClockedTable(t)
	queued, lost, held, orphan := b.enter(page+"1"), b.enter(page+"2"), b.enter(page+"3"), b.enter(page+"4")
	b.claim(held, 1, true)
	b.claim(orphan, 2, true)
	for tick := 1; tick <= b.timing.silentTicks(); tick++ {
		b.wantEnded(lost, tick > missingTicks)
		b.wantEnded(orphan, false)
		b.confirm([]uint64{held.id}, b.now)
		b.reconcile(map[uint64]bool{queued.id: true}, b.now)
	}
	b.wantEnded(orphan, true)
	b.wantEnded(queued, false)
	b.wantEnded(held, false)
}

func TestAURLThatWasGivenUpGetsAnotherChanceLater(t *testing.T) {
	b := newClockedTable(t)
	for range maxLosses {
		b.lose(b.enter(page), b.now)
	}
	if _, _, err := b.add(page); err == nil {
		t.Fatal("it was not given up")
	}
	b.reconcile(nil, b.now.Add(lossMemory+time.Second))
	b.claim(b.enter(page), 1, true)
}

func TestAPauseWithdrawsOnlyItsHostsTasks(t *testing.T) {
	b := newClockedTable(t)
	paused, later, other := b.enter(page+"1"), b.enter(page+"2"), b.enter("http://b.test/")
	b.pause("a.test", b.now.Add(time.Minute))
	b.claim(paused, 1, false)
	b.wantEnded(paused, true)
	b.claim(other, 2, true)
	b.now = b.now.Add(time.Minute)
	b.claim(later, 3, true)
}

func TestALargeResultWaitsToBeAdmitted(t *testing.T) {
	const total = largeResultBytes + 1
	b := newClockedTable(t)
	e := b.enter(page)
	b.claim(e, 1, true)
	var answers []bool
	for range 2 { // the worker repeats a part that is not answered
		b.addPart(&part{delivery{e.id, 1}, 0, total, []byte("a")}, func(more bool) { answers = append(answers, more) })
	}
	if size := <-e.large; size != total || len(answers) > 0 {
		t.Fatalf("a result of %d bytes got the answers %v", size, answers)
	}
	if b.admit(e); len(answers) != 1 || !answers[0] {
		t.Fatalf("after admit the answers are %v", answers)
	}
	b.send(e, 1, 1, total, strings.Repeat("b", total-1))
	if r := <-e.done; len(r.data) != total || r.data[0] != 'a' {
		t.Errorf("got %d bytes, %v", len(r.data), r.err)
	}
}
