// Package writing holds what fingerprints, search and diffs must agree on about
// the world's writing systems.
package writing

// IsUnspaced reports whether a character belongs to a script that is written
// without spaces between its words: Chinese, Japanese, Thai, Lao, Burmese or
// Khmer. For want of a dictionary, each such character counts as a word.
//
// It goes by Unicode's blocks, which is many times faster than its tables of
// scripts, and does not change with the version of Go.
func IsUnspaced(r rune) bool {
	if r < 0x0E00 {
		return false
	}
	for _, block := range [...]struct{ first, last rune }{
		{0x3400, 0x9FFF},   // Han
		{0x3040, 0x30FF},   // hiragana and katakana
		{0x0E00, 0x0EFF},   // Thai and Lao
		{0x1000, 0x109F},   // Myanmar
		{0x1780, 0x17FF},   // Khmer
		{0x3005, 0x3007},   // 々, 〆 and 〇
		{0x31F0, 0x31FF},   // small katakana
		{0xF900, 0xFAFF},   // variants of Han
		{0xFF66, 0xFF9F},   // half-width katakana
		{0x20000, 0x3FFFF}, // rare Han
	} {
		if block.first <= r && r <= block.last {
			return true
		}
	}
	return false
}
