// Package swar tests eight bytes of text at once, as one number whose lowest
// byte is the first. A test answers in the high bit of each byte.
package swar

import (
	"encoding/binary"
	"math/bits"
)

// The lowest and the highest bit of each byte. The highest is set in all that is not ASCII.
const (
	Ones  = 0x0101010101010101
	Highs = 0x8080808080808080
)

// Load returns eight bytes from text[i] on, padded with zeros.
func Load(text []byte, i int) (eight uint64) {
	last := len(text) - 8
	if last >= 0 {
		at := min(i, last)
		return binary.LittleEndian.Uint64(text[at:]) >> (8 * uint(i-at))
	}
	for j, c := range text[i:] {
		eight |= uint64(c) << (8 * j)
	}
	return eight
}

// InRange tests for the ASCII characters from lo to hi.
func InRange(eight, lo, hi uint64) uint64 {
	low := eight &^ Highs
	return (low + (0x80-lo)*Ones) &^ (low + (0x7f-hi)*Ones) &^ eight & Highs
}

// Alphanumeric tests for ASCII letters and digits.
func Alphanumeric(eight uint64) uint64 {
	return InRange(eight|0x20*Ones, 'a', 'z') | InRange(eight, '0', '9')
}

// Plain tests for printable ASCII, with a space only after a visible character.
// afterSpace says whether a space, or nothing, comes before the first byte.
func Plain(eight uint64, afterSpace bool) uint64 {
	low := eight &^ Highs
	belowDEL := Highs &^ (eight | (low + Ones))
	visible, printable := (low+(0x80-'!')*Ones)&belowDEL, (low+(0x80-' ')*Ones)&belowDEL
	afterVisible := visible << 8
	if !afterSpace {
		afterVisible |= 0x80
	}
	return visible | printable&afterVisible
}

// Leading returns how many bytes pass a test before the first that fails it.
func Leading(passed uint64) int { return bits.TrailingZeros64(Highs&^passed) / 8 }
