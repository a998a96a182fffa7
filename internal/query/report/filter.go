package report

import (
	"context"
	"fmt"
	"iter"
	"net"
	"net/netip"
	"net/url"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/query/scan"
	"github.com/tiercel-crawler/tiercel/internal/urlstate"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
	"github.com/tiercel-crawler/tiercel/scheduler"
	"github.com/tiercel-crawler/tiercel/storage"
)

// Filter selects pages. Its fields hold names as the views spell them, and an
// empty one selects all.
type Filter struct {
	Text  string // in the URL or the title, whatever its case and accents
	Host  string // a name, perhaps with a port, or a URL
	State string
	Layer string
	Role  string // one of Roles
	// Reason must be the whole reason.
	Reason string
	Order  string // one of Orders
}

// Roles returns the names of the kinds of page that a Filter can select.
func Roles() []string {
	return []string{
		"document", "canonical", "copy", "exact copy", "near copy", "changed", "failing", "held", "noindex",
		"seed", "file", "needs rendering", "rendered", "rendering failed", "sitemap or feed",
	}
}

func roleCondition(role string) string {
	switch role {
	case "document":
		return `p.id IN (SELECT page FROM _documents)`
	case "canonical":
		return `p.id IN (SELECT canonical FROM _classes)`
	case "copy":
		return `p.id IN (SELECT page FROM _copies)`
	case "exact copy":
		return `p.id IN (SELECT page FROM _copies WHERE exact)`
	case "near copy":
		return `p.id IN (SELECT page FROM _copies WHERE NOT exact)`
	case "changed":
		return `p.change_count > 0`
	case "failing":
		return fmt.Sprintf(`(p.failing OR p.state = %d)`, urlstate.Error)
	case "held":
		return isHeld
	case "seed":
		return `p.is_seed`
	case "file":
		return fmt.Sprintf(`p.is_file AND p.state = %d`, urlstate.OK)
	case "noindex":
		return `p.noindex`
	case "needs rendering":
		return `p.needs_rendering`
	case "rendered":
		return `p.rendered`
	case "rendering failed":
		return `p.render_failed`
	case "sitemap or feed":
		return `p.is_listing`
	}
	return `FALSE`
}

// Orders returns the names of the orders of pages. The first is the default.
func Orders() []string { return []string{"rank", "url", "last fetched", "last changed", "first seen"} }

func (f Filter) orderBy() string {
	switch f.Order {
	case "url":
		return ` ORDER BY +p.url`
	case "last fetched":
		return ` ORDER BY p.fetched_at DESC, p.id`
	case "last changed":
		return ` ORDER BY p.changed_at DESC, p.id`
	case "first seen":
		return ` ORDER BY p.id`
	}
	return ` ORDER BY p.rank DESC, p.id`
}

// from returns the FROM and WHERE clauses. A unary + keeps SQLite from using a
// column's index: when most rows match, a plain scan is several times as fast.
func (f Filter) from(r *reader) (clause string, params []any) {
	clause = ` FROM _pages p WHERE TRUE`
	and := func(given, condition string, values ...any) {
		if given != "" {
			clause, params = clause+` AND `+condition, append(params, values...)
		}
	}
	and(f.State, `p.state = ?`, numberOf(urlstate.States(), f.State))
	and(f.Layer, `+p.due IS NOT NULL AND p.layer = ?`, numberOf(scheduler.Layers(), f.Layer))
	name, port := splitHost(f.Host)
	and(f.Host, `+p.host_id = (SELECT id FROM _hosts WHERE name = ?)`, name)
	and(port, `(instr(p.url, ?) = 1 OR instr(p.url, ?) = 1)`, originOf("http", name, port), originOf("https", name, port))
	and(f.Reason, `p.reason = ?`, f.Reason)
	and(f.Role, roleCondition(f.Role))
	if f.Text != "" {
		condition, values := r.textCondition(f.Text)
		and(f.Text, condition, values...)
	}
	return clause, params
}

// splitHost returns the name, as the crawl spells it, and the port of a host or URL as people type it.
func splitHost(typed string) (name, port string) {
	if !strings.Contains(typed, "://") {
		if address, err := netip.ParseAddr(typed); err == nil && address.Is6() {
			typed = "[" + typed + "]"
		}
		typed = "http://" + typed
	}
	normal, err := weburl.NewNormalizer(nil).Parse(typed)
	if err != nil {
		return "", ""
	}
	if parsed, err := url.Parse(typed); err == nil { // the normal form drops a default port
		port = parsed.Port()
	}
	return weburl.Host(normal), port
}

// originOf returns how the URLs of a host and port start.
func originOf(scheme, name, port string) string {
	origin, err := weburl.NewNormalizer(nil).Parse(scheme + "://" + net.JoinHostPort(strings.Trim(name, "[]"), port) + "/")
	if err != nil {
		return scheme + ":///" // which no URL starts with
	}
	return origin
}

// numberOf returns the stored number of the value that has a name, or -1.
func numberOf[T interface {
	~uint8
	fmt.Stringer
}](values []T, name string) int {
	for _, value := range values {
		if value.String() == name {
			return int(value)
		}
	}
	return -1
}

// Pages returns some of the pages that pass a filter, and how many pass it.
func Pages(ctx context.Context, db *storage.DB, f Filter, w Window) (pages []Page, total int, err error) {
	r := newReader(ctx, db)
	from, params := f.from(r)
	// Only ids are sorted, which costs a fraction of sorting whole rows.
	pages = list(r, (*Page).fields, `SELECT`+pageColumns+`FROM _pages p
		WHERE p.id IN (SELECT p.id`+from+f.orderBy()+w.sql()+`)`+f.orderBy(), params...)
	return pages, r.total(w, len(pages), `SELECT count(*)`+from, params...), r.err
}

// AllPages yields every page that passes a filter, all as of one moment.
func AllPages(ctx context.Context, db *storage.DB, f Filter) iter.Seq2[Page, error] {
	r := newReader(ctx, db)
	from, params := f.from(r)
	if r.err != nil {
		return func(yield func(Page, error) bool) { yield(Page{}, r.err) }
	}
	return scan.Rows(ctx, db, (*Page).fields, `SELECT`+pageColumns+from+f.orderBy(), params...)
}
