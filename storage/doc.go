// Package storage keeps a crawl in one SQLite file.
//
// Programs read a crawl with [Open], [DB.Query] and [DB.Search], through the views that the
// manual lists. Only the names that the manual and the examples show are promised to them.
//
// A process writes a crawl only while it holds the file's lock, and every
// transaction leaves these true, which [DB.Check] verifies:
//
//   - A page with text, and no other, has a content, and each content a class.
//   - A class has one canonical among its members, and knows its size.
//   - The documents are the canonicals that are not noindex, and the change log
//     replays to them.
//   - Each line of a copy is in its canonical or in a variant, unless the copy is noindex.
//   - A URL is in the backlog, or has a due time, or has a reason for neither.
//
// Nothing marks a page as being fetched, so after a crash it is simply still due.
package storage
