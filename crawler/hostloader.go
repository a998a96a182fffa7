package crawler

import (
	"slices"
	"time"

	"github.com/tiercel-crawler/tiercel/scheduler"
	"github.com/tiercel-crawler/tiercel/storage"
)

const (
	hostsPerScanStep = 2000
	scanPause        = 500 * time.Millisecond
	// In a full queue, a host is evicted unless it has work within evictionLookahead.
	evictionLookahead = time.Minute
)

// hostLoader keeps the queue's hosts in step with the database. Usually all
// hosts fit in the queue. When they do not, it scans the database in steps and
// replaces idle hosts by those that have work.
type hostLoader struct {
	conn  *storage.ReadConn
	queue *scheduler.Queue
	watch bool

	scanNeeded bool      // a host with work may be missing, so another scan is needed
	scanning   bool      // a scan is under way
	cursor     int64     // the last host that the scan has seen
	resume     time.Time // when the next step may run
}

// reload reads from the database when some hosts next have work.
func (l *hostLoader) reload(hosts []int64) error {
	slices.Sort(hosts)
	hosts = slices.Compact(hosts)
	l.scanNeeded = l.scanNeeded || len(hosts) >= scheduler.MaxHosts // the writer reports no more hosts than this
	for _, host := range hosts {
		agenda, err := l.conn.Agenda(host)
		if err != nil {
			return err
		}
		l.scanNeeded = !l.queue.Update(agenda) || l.scanNeeded
	}
	return nil
}

func (l *hostLoader) complete() bool { return !l.scanNeeded && !l.scanning }

// next returns when scan next has work, or the zero time.
func (l *hostLoader) next() time.Time {
	if l.complete() {
		return time.Time{}
	}
	return l.resume
}

// scan takes the next step of a scan, if one is needed and its pause is over.
func (l *hostLoader) scan(now time.Time) error {
	if l.complete() || now.Before(l.resume) {
		return nil
	}
	if !l.scanning {
		l.scanNeeded, l.scanning, l.cursor = false, true, 0
	}
	hosts, err := l.conn.Hosts(l.cursor, hostsPerScanStep)
	if err != nil {
		return err
	}
	l.resume = now
	for _, host := range hosts {
		agenda, err := l.conn.Agenda(host)
		if err != nil {
			return err
		}
		if !l.queue.Update(agenda) {
			l.queue.Shed(now, now.Add(evictionLookahead))
			// Under watch, the hosts that were shed will have work again, so scanning never ends.
			l.scanNeeded = l.scanNeeded || l.watch
			l.resume = now.Add(scanPause)
			return nil
		}
		l.cursor = host
	}
	l.scanning = len(hosts) == hostsPerScanStep
	if l.watch && l.scanNeeded {
		l.resume = now.Add(scanPause)
	}
	return nil
}
