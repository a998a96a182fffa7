// Package outage tells a site's outage from a real change. Its rules work on plain
// values; package storage loads and stores those, and carries out the plans.
//
// One answer cannot show an outage: a 404 may be a deleted page, and a holding
// page looks like a rewrite. So an answer that would cost a page its content
// makes the page a suspect, and is stored only when other answers bear it out.
//
//   - A text or a redirect target of the page's own is believed once a few later
//     answers of the site are sound. These are its controls, as in an experiment, and
//     in a busy crawl they come by themselves.
//   - An answer without content, or one that other pages give too, starts a random
//     sample of the site's documents. If most are sound, the suspects are fetched once
//     more, in case an outage ended before the sample, and believed if they answer the same.
//   - If most are not, the site is on hold. Its pages stay as they are, and are tried
//     again. When one of them recovers, or the hold runs out, a new sample decides.
//
// Only the hold outlives the process. Suspects are never stored, so after a
// crash they are simply fetched again.
package outage

// MinDocuments is the size from which a site is protected. Of a smaller one,
// most pages may well go at once.
const MinDocuments = 10
