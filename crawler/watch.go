package crawler

import (
	"bytes"
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/storage"
)

// defaultPollInterval is how often the config file and the seed inbox are looked at.
const defaultPollInterval = 500 * time.Millisecond

// watchConfig reloads the settings when their file changes or reload asks,
// and in that case calls onReload first.
// Polling sees renames, symbolic links and network mounts alike. A change counts
// once two polls agree, since a half-saved file may well be valid.
func (c *crawl) watchConfig(ctx context.Context, every time.Duration, reload <-chan struct{}, reconfigured chan<- struct{}, onReload func() error) error {
	read := func() []byte {
		content, err := os.ReadFile(c.setup.ConfigFile)
		if err != nil {
			return []byte(err.Error()) // reloading reports it
		}
		return append(content, '\n')
	}
	// Nothing counts as applied at first, so an edit made during start-up is not missed.
	var applied, seen []byte
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-reload:
			if err := onReload(); err != nil {
				return err
			}
		case <-ticker.C:
			previous := seen
			if seen = read(); !bytes.Equal(seen, previous) || bytes.Equal(seen, applied) {
				continue
			}
			applied = seen
		}
		if changed, err := c.reloadConfig(); err != nil {
			return err
		} else if changed {
			select {
			case reconfigured <- struct{}{}:
			default: // one is waiting already
			}
		}
	}
}

// reloadConfig reports whether the settings in force have changed.
func (c *crawl) reloadConfig() (bool, error) {
	current, source := c.settings.Load(), c.start.source
	source.Base = source.Base.KeepingHistoryOf(current)
	next, err := config.Load(source)
	if err == nil {
		err = c.notifier.Check(next.Notify.Webhooks)
	}
	if err != nil {
		c.log.Warn("keeping the last good config: " + err.Error())
		return false, nil //nolint:nilerr // a bad edit must not end the crawl
	}
	merged, needRestart := current.Reload(next)
	if len(needRestart) > 0 {
		c.log.Warn("these settings need a restart: " + strings.Join(needRestart, ", "))
	}
	changed := merged.Changed(current)
	if len(changed) == 0 {
		return false, nil
	}
	if slices.ContainsFunc(changed, config.AffectsAnalysis) {
		return false, &selectorEditError{merged}
	}
	return true, c.switchTo(merged)
}

// switchTo puts edited settings in force.
func (c *crawl) switchTo(settings *config.Config) error {
	if err := c.writer.Reconfigure(settings); err != nil {
		return err
	}
	changed := settings.Changed(c.settings.Swap(settings))
	if slices.Contains(changed, "notify.webhooks") {
		c.notifier.Edited()
	}
	c.log.Info("applied the new config: " + strings.Join(changed, ", "))
	return nil
}

// watchSeeds takes the seeds that other processes add, and then calls notify.
func (c *crawl) watchSeeds(ctx context.Context, every time.Duration, notify func()) error {
	return c.read(ctx, func(f *storage.ReadConn) error {
		ticker := time.NewTicker(every)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				return nil
			case <-ticker.C:
			}
			if waiting, err := f.HasNewSeeds(); err != nil {
				return err
			} else if !waiting {
				continue
			}
			taken, err := c.writer.TakeSeeds(ctx)
			if err != nil {
				return err
			}
			c.log.Info("took added or removed seeds", "count", taken)
			notify()
		}
	})
}
