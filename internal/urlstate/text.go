package urlstate

import "strconv"

// States returns all states, in the order of their numbers.
func States() (states []State) {
	for number := range Names()["state"] {
		states = append(states, State(number))
	}
	return states
}

// String returns the name that the views show.
func (s State) String() string {
	names := Names()["state"]
	if int(s) < len(names) {
		return names[s]
	}
	return "state " + strconv.Itoa(int(s))
}

// MarshalText gives the name that the views show.
func (s State) MarshalText() ([]byte, error) { return []byte(s.String()), nil }
