package scheduler

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// shelf is the store that a Queue is a window on.
type shelf struct {
	t     *testing.T
	queue *Queue
	now   time.Time
	pages []shelved // by id
}

type shelved struct {
	host int64
	lane Lane
	due  time.Time
	done bool
}

func newShelf(t *testing.T, perHost int, delay time.Duration) *shelf {
	t.Helper()
	s := &shelf{t: t, now: time.Unix(1e9, 0)}
	s.queue = NewQueue(s.waiting, time.Time{})
	s.queue.SetPoliteness(perHost, delay)
	return s
}

func (s *shelf) waiting(host int64, lane Lane, limit int) (entries []Entry, _ error) {
	for id, p := range s.pages {
		if p.host == host && p.lane == lane && !p.done {
			entries = append(entries, Entry{int64(id), p.due})
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return a.Due.Compare(b.Due) })
	return entries[:min(limit, len(entries))], nil
}

func (s *shelf) add(n int, host int64, lane Lane, due time.Time) {
	s.pages = append(s.pages, slices.Repeat([]shelved{{host: host, lane: lane, due: due}}, n)...)
	s.update(host)
}

func (s *shelf) update(host int64) {
	agenda := Agenda{Host: host}
	for lane := range Lane(lanes) {
		if first, _ := s.waiting(host, lane, 1); len(first) > 0 && lane == Backlog {
			agenda.Backlog = true
		} else if len(first) > 0 {
			agenda.Due[lane] = first[0].Due
		}
	}
	s.queue.Update(agenda)
}

// start begins the next request, waiting for it if need be.
func (s *shelf) start() (Turn, bool) {
	for {
		if turn, ok, _ := s.queue.Next(s.now); ok {
			s.queue.Start(Request{Host: turn.Host}, s.now)
			return turn, true
		}
		wake, ok := s.queue.Wake()
		if !ok {
			return Turn{}, false
		}
		if !wake.After(s.now) {
			s.t.Fatal("Wake asks to be called again at once")
		}
		s.now = wake
	}
}

func (s *shelf) finish(turn Turn, answer Answer) {
	answer.Host = turn.Host
	s.queue.Finish(answer, s.now)
	s.pages[turn.Page].done = true
	s.queue.Release(turn)
	s.update(turn.Host)
}

func TestQueueHandsOutEachPageOnceAndPolitely(t *testing.T) {
	const hosts, perHost, delay = 7, 3, 100 * time.Millisecond
	random := rand.New(rand.NewPCG(1, 2))
	s := newShelf(t, perHost, delay)
	for range 150 {
		lane, due := Lane(random.IntN(lanes)), s.now.Add(time.Duration(random.IntN(20_000))*time.Millisecond)
		if lane == Backlog {
			due = time.Time{}
		}
		s.add(1+random.IntN(5), random.Int64N(hosts), lane, due)
	}

	var inFlight []Turn
	lastStart, started := map[int64]time.Time{}, map[int64]bool{}
	for len(started) < len(s.pages) {
		turn, ok := s.start()
		if ok {
			busy := len(slices.DeleteFunc(slices.Clone(inFlight), func(other Turn) bool { return other.Host != turn.Host }))
			if started[turn.Page] || busy >= perHost || s.now.Sub(lastStart[turn.Host]) < delay || s.now.Before(s.pages[turn.Page].due) {
				t.Fatalf("page %d is repeated, early or impolite", turn.Page)
			}
			inFlight, lastStart[turn.Host], started[turn.Page] = append(inFlight, turn), s.now, true
		} else if len(inFlight) == 0 {
			t.Fatalf("only %d of %d pages were handed out", len(started), len(s.pages))
		}
		if i := random.IntN(len(inFlight)); !ok || random.IntN(3) == 0 {
			s.finish(inFlight[i], Answer{Elapsed: s.now.Sub(lastStart[inFlight[i].Host])})
			inFlight = slices.Delete(inFlight, i, i+1)
		}
	}
}

func TestQueueSharesABusyHostAmongItsLanes(t *testing.T) {
	s := newShelf(t, 1, time.Second)
	for lane := range Lane(lanes) {
		s.add(200, 1, lane, s.now)
	}
	var turns [lanes]int
	for range 190 {
		turn, _ := s.start()
		turns[s.pages[turn.Page].lane]++
		s.finish(turn, Answer{})
	}
	if want := [lanes]int{Base: 20, Daily: 30, Realtime: 120, Backlog: 20}; turns != want {
		t.Errorf("turns by lane: %v, want %v", turns, want)
	}
}

func TestRealtimeDoesNotWaitBehindOtherHostsBacklogs(t *testing.T) {
	s := newShelf(t, 1, 0)
	for host := range int64(100) {
		s.add(2, host, Backlog, time.Time{})
	}
	s.add(1, 99, Lane(Realtime), s.now)
	if turn, _ := s.start(); s.pages[turn.Page].lane != Lane(Realtime) {
		t.Errorf("the first turn went to %+v", s.pages[turn.Page])
	}
}

func TestQueueRestsAHostThatFails(t *testing.T) {
	for _, tt := range []struct {
		name   string
		answer Answer
		want   []time.Duration // the rests between requests
	}{
		{"healthy", Answer{}, []time.Duration{0, 0, 0, 0, 0}},
		{"failing", Answer{Health: Failing}, []time.Duration{0, 0, 0, firstBackoff, 2 * firstBackoff}},
		{"throttled", Answer{Health: Throttled}, []time.Duration{time.Second, 2 * time.Second, 4 * time.Second}},
		{"told how long", Answer{Health: Throttled, RetryAfter: time.Hour}, []time.Duration{time.Hour, time.Hour}},
	} {
		s := newShelf(t, 1, 0)
		s.add(len(tt.want)+1, 1, Backlog, time.Time{})
		var rests []time.Duration
		for before := (time.Time{}); len(rests) < len(tt.want); before = s.now {
			turn, _ := s.start()
			if s.finish(turn, tt.answer); !before.IsZero() {
				rests = append(rests, s.now.Sub(before))
			}
		}
		if !slices.Equal(rests, tt.want) {
			t.Errorf("%s: rests of %v, want %v", tt.name, rests, tt.want)
		}
	}
}

func TestAFullQueueShedsOnlyHostsThatCanWait(t *testing.T) {
	s := newShelf(t, 1, 0)
	later := s.now.Add(time.Hour)
	s.queue.Update(Agenda{Host: 0, Due: [3]time.Time{Realtime: later}})
	s.queue.Update(Agenda{Host: 1, Backlog: true})
	for host := int64(2); host < MaxHosts; host++ {
		s.queue.Update(Agenda{Host: host, Due: [3]time.Time{Base: later}})
	}
	newcomer := Agenda{Host: MaxHosts, Backlog: true}
	if s.queue.Update(newcomer) {
		t.Fatal("a full queue took another host")
	}
	s.queue.Shed(s.now, s.now.Add(time.Minute))
	s.queue.Update(newcomer)
	if got, want := slices.Sorted(maps.Keys(s.queue.hosts)), []int64{0, 1, MaxHosts}; !slices.Equal(got, want) {
		t.Errorf("it holds %v, want %v", got, want)
	}
}

func TestARequestThatWasNeverMadeSaysNothingOfItsHost(t *testing.T) {
	s := newShelf(t, 1, 0)
	s.add(3, 1, Backlog, time.Time{})
	var failures []int
	for _, health := range []Health{Failing, Unknown, Failing} {
		turn, _ := s.start()
		failures = append(failures, s.queue.Finish(Answer{Host: turn.Host, Health: health}, s.now))
	}
	if want := []int{1, 1, 2}; !slices.Equal(failures, want) {
		t.Errorf("failures in a row: %v, want %v", failures, want)
	}
}
