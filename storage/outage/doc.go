// Package outage decides whether an answer is believed. Its names are not promised to other programs.
//
// An outage is told by what the corpus would lose, not by how the answers look. loss.go says
// whether one answer would cost a page its content, and [IsMost] whether enough documents
// lose theirs at once. An answer that changes much is a doubt, and is stored only when others bear it out:
//
//   - A redirect is judged by the answer at its end (redirect.go).
//   - A new text is believed once a few later answers of the site are sound. These are its
//     controls, as in an experiment, and in a busy crawl they come by themselves.
//   - A loss has a random sample of the documents fetched (sample.go). If most keep their content,
//     the page is fetched again, in case an outage has just ended, and believed if it answers the same.
//   - If most lose it, the site is held (hold.go). Its pages stay as they are, and are tried
//     again. When one of them recovers, or the hold runs out, a new sample decides.
//
// A page whose loss is believed counts as failing until its content is back (recovery.go).
//
// Only the holds outlive the process. After a crash, doubted pages are simply fetched again.
// It works in a transaction that the caller has begun.
package outage
