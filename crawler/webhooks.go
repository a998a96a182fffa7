package crawler

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/tiercel-crawler/tiercel/crawler/fetch"
	"github.com/tiercel-crawler/tiercel/crawler/internal/webhook"
	"github.com/tiercel-crawler/tiercel/internal/config"
)

// newNotifier fails if a webhook's secret is missing. It needs no database, so a mistake leaves no file.
func newNotifier(settings *config.Config, opts Options) (*webhook.Notifier, error) {
	roots, err := fetch.TrustedRoots(settings.Fetch.CAFile, nil)
	if err != nil {
		return nil, &config.Error{Err: err}
	}
	notifier := webhook.NewNotifier(webhook.Options{
		LookupEnv: environment(opts.network), Roots: roots, Dial: opts.network.Dial,
		Log: opts.logger(),
	})
	if err := notifier.Check(settings.Notify.Webhooks); err != nil {
		return nil, &config.Error{Err: err}
	}
	return notifier, nil
}

// withWebhooks runs work that may log changes, and delivers them beside it and for a short time after.
func (c *crawl) withWebhooks(ctx context.Context, work func(context.Context) error) error {
	group, ctx := errgroup.WithContext(ctx)
	working, workDone := context.WithCancel(ctx)
	group.Go(func() error {
		defer workDone()
		return work(ctx)
	})
	group.Go(func() error {
		return c.notifier.Run(ctx, working, c.setup.Database, c.writer, func() []config.Webhook { return c.settings.Load().Notify.Webhooks })
	})
	return group.Wait()
}
