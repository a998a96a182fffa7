// Package dedup decides which pages are copies of one another, and which copy
// stands for the rest.
//
// Pages with equal Fingerprints are exact duplicates. A Sketch summarises a
// page's main content: its Keys find candidates in an index, and Similarity
// confirms them as near duplicates. Both depend on nothing but the page, so
// they can be computed on any machine and in any order.
package dedup
