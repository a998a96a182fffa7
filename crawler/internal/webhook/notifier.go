package webhook

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/storage"
)

// Options connect a Notifier to its surroundings.
type Options struct {
	LookupEnv func(name string) (string, bool)
	// Roots and Dial are the system's if they are nil.
	Roots *x509.CertPool
	Dial  func(ctx context.Context, network, address string) (net.Conn, error)
	Log   *slog.Logger
}

// Notifier runs a Sender for each of a crawl's webhooks.
type Notifier struct {
	opts Options
	// transport is not the fetcher's: the user names a receiver, so it may be
	// private, and it gets none of the crawl's logins or cookies.
	transport *http.Transport
	edited    chan struct{}
}

// NewNotifier returns a Notifier that has yet to run.
func NewNotifier(opts Options) *Notifier {
	return &Notifier{opts: opts, edited: make(chan struct{}, 1), transport: &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: opts.Dial, TLSClientConfig: &tls.Config{RootCAs: opts.Roots},
		IdleConnTimeout: time.Minute,
	}}
}

// Check reports what the environment lacks for these webhooks.
func (n *Notifier) Check(hooks []config.Webhook) error {
	for _, hook := range hooks {
		if _, err := NewEndpoint(hook, n.opts.LookupEnv, n.transport); err != nil {
			return err
		}
	}
	return nil
}

// Edited tells a running Notifier that the webhooks have changed.
func (n *Notifier) Edited() {
	select {
	case n.edited <- struct{}{}:
	default: // it has yet to take the last edit
	}
}

// Run delivers to the webhooks that hooks returns, which the writer must know.
// It ends as [Sender.Run] does.
func (n *Notifier) Run(ctx, crawl context.Context, path string, writer *storage.Writer, hooks func() []config.Webhook) error {
	defer n.transport.CloseIdleConnections()
	for {
		round, endRound := context.WithCancel(ctx)
		done := make(chan error, 1)
		go func() { done <- n.deliver(round, crawl, path, writer, hooks()) }()
		select {
		case err := <-done:
			endRound()
			return err
		case <-n.edited:
			endRound()
			if err := <-done; err != nil {
				return err
			}
		}
	}
}

func (n *Notifier) deliver(ctx, crawl context.Context, path string, writer *storage.Writer, hooks []config.Webhook) (err error) {
	if len(hooks) == 0 {
		select {
		case <-ctx.Done():
		case <-crawl.Done():
		}
		return nil
	}
	db, err := storage.Open(context.WithoutCancel(ctx), path)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	for _, hook := range hooks {
		group.Go(func() (err error) {
			sender := Sender{Backlog: storedBacklog(hook, db, writer), Log: n.opts.Log.With("webhook", hook.Name())}
			if sender.Endpoint, err = NewEndpoint(hook, n.opts.LookupEnv, n.transport); err != nil {
				return err
			}
			if sender.Cursor, err = storedCursor(context.WithoutCancel(ctx), db, hook); err != nil {
				return err
			}
			return sender.Run(ctx, crawl)
		})
	}
	return cmp.Or(group.Wait(), db.Close())
}
