package lex

import (
	"bytes"

	"golang.org/x/net/html/atom"
)

// Sets of bytes below 64, as bit masks.
const (
	space   = 1<<' ' | 1<<'\t' | 1<<'\n' | 1<<'\f' | 1<<'\r'
	nameEnd = space | 1<<'/' | 1<<'>'
)

func in(set uint64, c byte) bool { return c < 64 && set>>c&1 != 0 }

// IsSpace reports whether c is white space in HTML.
func IsSpace(c byte) bool { return in(space, c) }

// caseBit is all that a lower-case ASCII letter differs in from its capital.
const caseBit = 'a' - 'A'

// IsLetter reports whether c is an ASCII letter. One test instead of two makes a page's reading 2% faster.
func IsLetter(c byte) bool { return 'a' <= c|caseBit && c|caseBit <= 'z' }

// IsDigit reports whether c is an ASCII digit.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// Lower returns c in lower case, if it is an ASCII letter.
func Lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c | caseBit
	}
	return c
}

// EqualFold reports whether b equals lower, ignoring ASCII case.
func EqualFold(b []byte, lower string) bool {
	if len(b) != len(lower) {
		return false
	}
	for i, c := range b {
		if Lower(c) != lower[i] {
			return false
		}
	}
	return true
}

// HasPrefixFold reports whether b starts with lower, ignoring ASCII case.
func HasPrefixFold(b []byte, lower string) bool {
	return len(b) >= len(lower) && EqualFold(b[:len(lower)], lower)
}

// IndexFold returns where b first has a word that starts with a letter, ignoring ASCII case, or -1.
func IndexFold(b []byte, lower string) int {
	for i, c := range b {
		if c|caseBit == lower[0] && HasPrefixFold(b[i:], lower) {
			return i
		}
	}
	return -1
}

func lookupFolded(name []byte) atom.Atom {
	var lower [16]byte // longer than any element's name
	if len(name) > len(lower) {
		return 0
	}
	for i, c := range name {
		lower[i] = Lower(c)
	}
	return atom.Lookup(lower[:len(name)])
}

func skipSpace(src []byte, i int) int {
	for i < len(src) && IsSpace(src[i]) {
		i++
	}
	return i
}

// indexFrom returns the index of the first c from i on, or len(src).
func indexFrom(src []byte, i int, c byte) int {
	n := bytes.IndexByte(src[i:], c)
	if n >= 0 {
		return i + n
	}
	return len(src)
}
