// Package analysis turns a response's body into a visit's document or listing. The content
// filter reads the body alone; this package adds what depends on the URL and the headers.
//
// Its names are not promised to other programs.
package analysis

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/tiercel-crawler/tiercel/crawler/fetch/robots"
	"github.com/tiercel-crawler/tiercel/crawler/filter"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html"
	"github.com/tiercel-crawler/tiercel/crawler/filter/parsed"
	"github.com/tiercel-crawler/tiercel/crawler/internal/crashlog"
	"github.com/tiercel-crawler/tiercel/crawler/internal/membudget"
	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/document"
	"github.com/tiercel-crawler/tiercel/internal/text/notice"
	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/visit/httpheader"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// Analyser turns bodies into documents. It is safe for concurrent use.
type Analyser struct {
	reader     *filter.Reader
	content    config.Content
	filter     *html.Filter // for the pages without selectors of their own
	filters    *html.Cache
	normalizer *weburl.Normalizer
	// routeNormalizer is for rendered pages, whose hash routes are pages of their own.
	routeNormalizer *weburl.Normalizer
	packer          *visit.Packer
	agent           string
	cache           *cache
	resolvers       sync.Pool // of *linkResolver
	// slots limits analyses to one for each core, since more at once would only take memory.
	// Files have their own, so that a slow one holds up no page.
	slots, fileSlots chan struct{}
	memory           memoryBudgets
	crashes          *crashlog.Log // nil on a worker, whose deaths the coordinator counts
}

// New returns an Analyser for the pages of a crawl with these settings.
func New(settings *config.Config) (*Analyser, error) {
	filters := &html.Cache{Prepare: func(f *html.Filter) error {
		f.OmitDocuments()
		return f.Collect(settings.Audit.Resources, settings.Extract)
	}}
	contentFilter, err := filters.Get(settings.Content.Include, settings.Content.Exclude)
	if err != nil {
		return nil, err
	}
	packer, err := visit.NewPacker()
	if err != nil {
		return nil, err
	}
	normalizer := weburl.NewNormalizer(settings.Scope.DropParams)
	return &Analyser{
		reader: filter.New(), content: settings.Content, filter: contentFilter, filters: filters, packer: packer,
		normalizer: normalizer, routeNormalizer: normalizer.WithRoutes(),
		agent:     robots.Token(settings.Fetch.UserAgent),
		cache:     newCache(),
		resolvers: sync.Pool{New: func() any { return new(linkResolver) }},
		slots:     make(chan struct{}, runtime.GOMAXPROCS(0)),
		fileSlots: make(chan struct{}, maxFilesAtOnce),
		memory:    newMemoryBudgets(settings.Fetch.Concurrency),
	}, nil
}

// Close frees the memory of the PDF reader until that is next needed.
func (a *Analyser) Close() { _ = a.reader.Close() } // nothing is lost if that fails

// LogCrashes has each body's URL noted while it is read, so that one which kills the process is known afterwards.
func (a *Analyser) LogCrashes(log *crashlog.Log) { a.crashes = log }

// Analyse fills in a visit from its body, or marks it as unchanged if the response
// has the task's digest. It fails only if ctx ends.
func (a *Analyser) Analyse(ctx context.Context, v *visit.Visit, task visit.Task, body []byte, memory *membudget.Lease) error {
	key := bodyKey{hash: visit.HashOf(body), contentType: v.Header.Get("Content-Type")}
	v.Digest = xxh3.HashString(string(key.hash[:]) + "\n" + headerSignature(v.Header))
	if v.Digest == task.Digest {
		v.Outcome = visit.Unchanged
		return nil
	}

	response := filter.Response{URL: v.URL, Header: v.Header, Body: body}
	slots, need := a.slots, analysisFactor*int64(len(body))
	if response.Format() != filter.Page {
		slots, need, key.fileName = a.fileSlots, 0, response.Name()
	}
	// A rendered page is analysed twice. It must not hold memory while it waits for a slot, whose holder may wait for memory.
	memory.Release()
	select {
	case slots <- struct{}{}:
		defer func() { <-slots }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := memory.GrowTo(ctx, need); err != nil {
		return err
	}
	err := a.crashes.Run(ctx, []string{v.URL}, func() error {
		defer FailOnPanic(v)
		err := a.fill(ctx, v, response, key, task.Selectors)
		if err != nil && ctx.Err() == nil {
			NoteUnread(v, task, err)
			return nil
		}
		return err
	})
	if err != nil {
		return err
	}
	// A small body can give a large visit. Keeping the slot until that fits holds back the next ones.
	size := int64(v.Size())
	defer memory.Resize(size)
	return memory.GrowTo(ctx, size)
}

// headerSignature joins all in a response's header that bears on its analysis.
func headerSignature(header http.Header) string {
	return strings.Join(slices.Concat(
		[]string{header.Get("Content-Type"), indexingLinksIn(header).String()}, header.Values("X-Robots-Tag"), hintsInHeader(header)), "\n")
}

// fill makes a visit a document, a listing if it is an llms.txt, or a redirect if its body is only a meta refresh or a PDF viewer.
func (a *Analyser) fill(ctx context.Context, v *visit.Visit, response filter.Response, key bodyKey, own *visit.Selectors) error {
	if key.fileName != "" && response.IsLLMsTxt() {
		return a.listLinks(ctx, v, response)
	}
	var err error
	if key.filter, err = a.filterFor(own); err != nil {
		return err
	}
	read := a.cache.get(key)
	if read == nil {
		if read, err = a.read(ctx, response, own); err != nil {
			return err
		}
		read.body = &visit.Body{Hash: key.hash, Packed: a.packer.Pack(response.Body)}
		a.cache.put(key, read)
	}
	base := a.base(v.URL, read.page, v.Rendering != nil)
	next := cmp.Or(read.page.Refresh, html.FileInViewer(v.URL, response.Body))
	redirects := next != "" && read.page.Verdict != parsed.Challenge // a challenge leads on to its own answer
	if target, err := base.Resolve(next); redirects && err == nil && target != v.URL {
		v.Outcome, v.Location = visit.Redirected, target
		return nil
	}
	v.Body, v.Document = read.body, a.document(source{v.URL, v.Header, base, own, v.Rendering != nil}, read)
	return nil
}

// ReadPage returns what the content filter finds in a page with these selectors of its own, which may be nil.
func (a *Analyser) ReadPage(ctx context.Context, response filter.Response, own *visit.Selectors) (*parsed.Body, error) {
	read, err := a.read(ctx, response, own)
	if err != nil {
		return nil, err
	}
	return read.page, nil
}

// Markdown reads a visit's file again, for its Markdown.
func (a *Analyser) Markdown(ctx context.Context, v *visit.Visit, body []byte) (string, error) {
	pageFilter, err := html.New(nil, nil) // a.filter keeps no documents
	if err != nil {
		return "", err
	}
	page, err := a.reader.Read(ctx, filter.Response{URL: v.URL, Header: v.Header, Body: body}, pageFilter)
	if err != nil {
		return "", err
	}
	return page.Document.Markdown(document.MarkdownOptions{URL: v.URL}), nil
}

// read does the part of the analysis that URLs with the same body can share.
func (a *Analyser) read(ctx context.Context, response filter.Response, own *visit.Selectors) (*analysedBody, error) {
	pageFilter, err := a.filterFor(own)
	if err != nil {
		return nil, err
	}
	page, err := a.reader.Read(ctx, response, pageFilter)
	if err != nil {
		return nil, err
	}
	return newAnalysedBody(page, response.Body), nil
}

// source is where a body came from.
type source struct {
	url        string
	header     http.Header
	base       *weburl.Base
	selectors  *visit.Selectors // the page's own, or nil
	isRendered bool
}

// document combines an analysed body with what depends on its source. A crawl and a rebuild share it.
func (a *Analyser) document(from source, read *analysedBody) *visit.Document {
	page, url, header, base := read.page, from.url, from.header, from.base
	doc := &visit.Document{
		Title: page.Title, Text: page.Text, TextHash: read.textHash,
		Marks:       page.Marks.Resolve(base.Target),
		Fingerprint: page.Fingerprint, Sketch: page.Sketch,
		Shape: shapeOf(page, url), Note: page.Note, File: page.IsFile, Included: page.Included, Unmatched: page.Unmatched,
		AsksForPassword: read.asksForPassword,
	}
	a.addFacts(doc, from, read)
	var nofollow bool
	doc.NoIndex, nofollow = html.Directives(page.Robots, header.Values("X-Robots-Tag"), a.agent)
	resolver := a.resolvers.Get().(*linkResolver)
	var linksRead int
	written := a.withHeaderHints(page.Links, url, header)
	doc.Links, linksRead = resolver.resolve(base, written, nofollow)
	resolver.addInvalidLinks(doc, base, written)
	if resolver.reusable() {
		a.resolvers.Put(resolver)
	}
	if target, err := base.Resolve("#"); err == nil && page.Facts.HTML {
		doc.Links = read.fragments.addTo(doc.Links, target, url)
	}
	doc.LinksHash = hashLinks(doc.Links)
	if !nofollow {
		doc.Feeds, doc.CommentFeeds = resolveFeeds(base, page.Feeds)
	}
	doc.Canonical = cmp.Or(page.Canonical, canonicalInHeader(header))
	if doc.Canonical != "" {
		if page.Canonical == "" {
			base = a.normalizer.Base(url, "") // <base> does not apply to headers
		}
		if canonical, err := base.Resolve(doc.Canonical); err == nil {
			doc.Canonical, doc.CanonicalValid = canonical, true
		} else {
			doc.Canonical = printable(doc.Canonical)
		}
	}

	switch page.Verdict {
	case parsed.Content:
		if linksRead < len(page.Links) {
			doc.AddNote(fmt.Sprintf("only its first %d links were read, as their URLs take %d MiB", linksRead, maxLinkBytes>>20))
		} else if page.TooManyLinks {
			doc.AddNote(fmt.Sprintf("only its first %d links were read", parsed.MaxLinks))
		}
	case parsed.NotFound:
		doc.Symptom, doc.Note = visit.Gone, "a soft 404: it says that the page does not exist"
	case parsed.ErrorPage, parsed.Challenge:
		doc.Symptom, doc.Note = visit.Failed, "it was served as a success, but reads like this: "+page.Verdict.String()
	case parsed.NeedsRendering: // see noteShell
	}
	noteShell(doc, page, from.isRendered)
	noteOwnSelectors(doc, url, page, from.selectors)
	return doc
}

// base returns the resolver of a page's links.
func (a *Analyser) base(url string, page *parsed.Body, rendered bool) *weburl.Base {
	if rendered {
		return a.routeNormalizer.Base(url, page.Base)
	}
	return a.normalizer.Base(url, page.Base)
}

// noteShell notes a served page that needs its scripts, and a rendered one that they left empty.
func noteShell(doc *visit.Document, page *parsed.Body, rendered bool) {
	empty := page.Verdict == parsed.NeedsRendering
	switch {
	case doc.Symptom != visit.Fetched:
	case rendered && empty:
		doc.Note = "it has no text, even after its scripts have run"
	case !rendered && empty:
		doc.NeedsScripts = "it is empty without JavaScript"
	case !rendered:
		doc.NeedsScripts = page.Shell.Why
	}
	if doc.NeedsScripts != "" {
		doc.Note = visit.NeedsRendering + doc.NeedsScripts
	}
}

// shapeOf hashes a short page so that error pages made from one template can be
// recognised. It includes the title, which is all that tells the pages of a gallery apart.
func shapeOf(page *parsed.Body, url string) uint64 {
	const maxTextBytes = 8 << 10 // a longer text has no shape, so it need not be copied
	if len(page.Text) > maxTextBytes {
		return 0
	}
	return notice.Shape(page.Title+"\n"+page.Text, url)
}

// canonicalInHeader returns the target of a Link header with rel=canonical, or "".
func canonicalInHeader(header http.Header) string {
	for link := range httpheader.Links(header) {
		if link.Is("canonical") {
			return link.Target
		}
	}
	return ""
}
