// Package dedup decides which pages are copies of one another, and which copy
// stands for the rest.
//
//   - Pages with equal Fingerprints are exact copies (fingerprint.go).
//   - A Sketch summarises a page's main content (sketch.go). Its Keys find candidates
//     in an index, and Similarity confirms them as near copies (similarity.go).
//   - A Sign keeps two pages of one site apart although their texts are alike (signs.go).
//   - An election chooses a class's canonical (member.go, election.go).
//   - A variant is what a copy says and its canonical does not (variant.go).
//
// Fingerprints and sketches depend on nothing but the page, so they can be computed on
// any machine and in any order. Only the names that the examples show are promised to other programs.
package dedup
