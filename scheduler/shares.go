package scheduler

// shares divides requests among the lanes that have work by smooth weighted round
// robin. Each element is a lane's credit.
type shares [lanes]int16

// weight gives realtime most requests when they are scarce, and every lane some.
func (l Lane) weight() int16 {
	return [lanes]int16{Base: 2, Daily: 3, Realtime: 12, Backlog: 2}[l]
}

// pick returns the next lane among those that are ready.
func (s *shares) pick(ready func(Lane) bool) (picked Lane, ok bool) {
	var total int16
	for lane := range Lane(lanes) {
		if !ready(lane) {
			s[lane] = 0 // an idle lane builds up neither credit nor debt
			continue
		}
		s[lane] += lane.weight()
		total += lane.weight()
		if !ok || s[lane] > s[picked] {
			picked, ok = lane, true
		}
	}
	s[picked] -= total
	return picked, ok
}
