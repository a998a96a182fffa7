// Package fetch makes single HTTP requests through colly. It never follows a
// redirect, keeps a cookie or repeats a request that a server has answered: those
// are the scheduler's to decide.
//
// Its names are not promised to other programs.
package fetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/gocolly/colly/v2"
	"golang.org/x/net/http/httpguts"
	"golang.org/x/time/rate"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// Options connects a Fetcher to its surroundings. The zero value uses the real ones.
type Options struct {
	// LookupEnv finds the secrets that the settings name.
	LookupEnv func(name string) (string, bool)
	// Authorities, unless nil, is what ReadAuthorities made of fetch.ca_file on another machine.
	Authorities []byte
	// Resolver finds the addresses of a host name.
	Resolver func(ctx context.Context, host string) ([]netip.Addr, error)
	// Dial opens a connection. Set without a Resolver, it is given host names unresolved.
	Dial func(ctx context.Context, network, addr string) (net.Conn, error)
	// Logger gets warnings about this machine. Nil discards them.
	Logger *slog.Logger
}

// Request asks for one URL.
type Request struct {
	URL          string // normalised: its path and query are sent as they are
	ETag         string
	LastModified string
	Cookie       string
	AllowPrivate bool
	// PlainLoginHosts are the hosts whose login may go over plain HTTP.
	PlainLoginHosts []string

	// Initiators are the URLs of the page and the frames that make the request, if it is not the crawl's own.
	Initiators []string
	// OmitCookies says that the page's request is one without credentials, so a login by Cookie stays out too.
	OmitCookies bool

	// A page's script may set these. Without a Method, the request is a GET.
	Method string
	Header http.Header
	Body   []byte

	// Reserve, unless nil, is called before the body takes more memory, with the
	// number of further bytes. The time for which it blocks does not count towards the timeout.
	Reserve func(bytes int64) error
}

// Fetcher makes requests over a shared pool of connections. It is safe for concurrent use.
type Fetcher struct {
	collector *colly.Collector
	transport *transport
	proxy     proxy
	sites     sites
	secrets   map[string]secrets // by registrable domain
	decoders  decoders
	shortages *shortageWaiter
	timeout   time.Duration
}

// New returns a Fetcher, or says which setting it cannot use. The caller must close it.
func New(settings config.Fetch, opts Options) (*Fetcher, error) {
	if opts.LookupEnv == nil {
		opts.LookupEnv = os.LookupEnv
	}
	if !httpguts.ValidHeaderFieldValue(settings.UserAgent) {
		return nil, fmt.Errorf("fetch.user_agent: %q cannot be sent in a header", settings.UserAgent)
	}
	sites, err := newSites(settings.Sites, opts.LookupEnv)
	if err != nil {
		return nil, err
	}
	proxy, err := newProxy(settings.Proxy, opts.LookupEnv)
	if err != nil {
		return nil, err
	}
	transport, err := newTransport(settings, opts, proxy)
	if err != nil {
		return nil, err
	}

	// NewCollector would let COLLY_* variables override all of this.
	collector := &colly.Collector{}
	collector.Init()
	collector.UserAgent = settings.UserAgent
	collector.AllowURLRevisit = true
	// colly's own client has a cookie jar, a timeout of 10 s and two connections for a host.
	collector.SetClient(&http.Client{Transport: transport})
	shortages := &shortageWaiter{
		log: cmp.Or(opts.Logger, slog.New(slog.DiscardHandler)), warnings: rate.Sometimes{Interval: time.Minute}, relieve: transport.closeIdle,
	}
	return &Fetcher{collector: collector, transport: transport, proxy: proxy, sites: sites, secrets: sites.secretsByDomain(), shortages: shortages, timeout: settings.Timeout}, nil
}

// Close closes every connection, which ends any request that is under way.
func (f *Fetcher) Close() {
	f.transport.close()
}

// exchange is what Get and the transport tell each other about one request.
// With colly between them, it travels in the context.
type exchange struct {
	allowPrivate        bool
	allowRSAKeyExchange bool
	hasNoType           bool           // colly gives such a POST the Content-Type of a form
	proxy               *url.URL       // nil for a direct request
	answer              *http.Response // set by the transport
}

type exchangeKey struct{}

func exchangeOf(ctx context.Context) *exchange {
	return ctx.Value(exchangeKey{}).(*exchange)
}

// Get makes one request and, if there is an answer of any status, calls consume
// once. It returns consume's error, an *Error, or ctx.Err() if ctx has ended.
// Reading the body fails with an *Error too, so consume can just pass that on.
// While this machine is out of sockets, Get waits.
func (f *Fetcher) Get(ctx context.Context, req Request, consume func(*Response) error) error {
	return f.shortages.retry(ctx, func() error { return f.attempt(ctx, req, consume) })
}

func (f *Fetcher) attempt(ctx context.Context, req Request, consume func(*Response) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	timed, deadline, cancel := withDeadline(ctx, f.timeout)
	defer cancel()

	var (
		ex       = &exchange{allowPrivate: req.AllowPrivate}
		hidden   secrets
		withheld visit.Withheld
		consumed error
	)
	// A collector has one context, so each request needs its own.
	collector := f.collector.Clone()
	collector.Context = context.WithValue(timed, exchangeKey{}, ex)
	collector.OnRequest(func(r *colly.Request) {
		ex.proxy = f.proxy.route(r.URL)
		restoreTarget(r.URL, req.URL, ex.proxy)
		site := f.sites.find(r.URL)
		withheld = site.disclose(req, *r.Headers)
		ex.hasNoType = r.Headers.Get("Content-Type") == ""
		hidden, ex.allowRSAKeyExchange = f.secretsOf(req.URL), site.allowRSAKeyExchange
		if ex.proxy != nil {
			hidden = hidden.with(f.proxy.secrets)
		}
	})
	// The body is streamed from here, and colly is stopped before it reads it. It would
	// copy it, truncate it silently, gunzip it without limit and guess at its charset.
	collector.OnResponseHeaders(func(r *colly.Response) {
		r.Request.Abort()
		body := f.openBody(timed, ex.answer, hidden)
		defer body.release()
		response := newResponse(ex.answer, body, hidden)
		response.Withheld, response.reserve, response.deadline = withheld, req.Reserve, deadline
		response.isMasked = len(hidden) > 0 && strings.Contains(req.URL, strings.Repeat("*", minMixedSecret))
		consumed = consume(response)
		body.drain(cancel)
	})

	err := collector.Request(cmp.Or(req.Method, http.MethodGet), req.URL, req.body(), nil, req.header())
	switch {
	case errors.Is(err, colly.ErrAbortedAfterHeaders):
		err = consumed
	case timed.Err() != nil:
		err = &Error{Unreachable, fmt.Sprintf("no answer within %v (fetch.timeout)", f.timeout)}
	default:
		err = classify(err)
	}
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

func (r Request) body() io.Reader {
	if len(r.Body) == 0 {
		return nil
	}
	return bytes.NewReader(r.Body)
}

func (r Request) header() http.Header {
	header := http.Header{
		"Accept":          {"text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"},
		"Accept-Encoding": {"gzip, deflate, br, zstd"},
	}
	maps.Copy(header, r.Header)
	// These came from a server, and one that cannot be sent must not fail the page for good.
	set := func(name, value string) {
		if value != "" && httpguts.ValidHeaderFieldValue(value) {
			header[name] = []string{value}
		}
	}
	set("If-None-Match", r.ETag)
	set("If-Modified-Since", r.LastModified)
	return header
}
