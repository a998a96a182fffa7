package crawler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/storage"
)

// startup is a crawl's settings, and how they relate to those of the last crawl.
type startup struct {
	source   config.Source
	settings *config.Config
	fresh    *config.Config // what the settings would be without a last crawl
	given    []string       // the keys that the file and the assignments name

	resumed      bool
	last         config.LastCrawl
	lastSettings *config.Config
}

// start works out the settings of a crawl. It writes nothing.
func (o Options) start(ctx context.Context) (*startup, error) {
	s := &startup{source: config.Source{File: o.ConfigFile, Set: o.Set}}
	var err error
	if s.fresh, s.given, err = config.LoadWithKeys(s.source); err != nil {
		return nil, err
	}
	if s.last, s.lastSettings, err = readLastCrawl(ctx, o.Database); err != nil {
		return nil, err
	}
	bare := !o.hasSeeds() && o.ConfigFile == "" && len(o.Set) == 0
	if s.resumed = o.Resume || bare && s.last.Unfinished; !s.resumed {
		s.source.Base = config.Default().KeepingHistoryOf(s.lastSettings)
	} else if s.source.Base, err = s.withAccess(s.lastSettings); err != nil {
		return nil, err
	}
	s.settings, err = config.Load(s.source)
	return s, err
}

func (o Options) hasSeeds() bool { return len(o.Seeds) > 0 || o.SeedList != nil }

// readLastCrawl gives the defaults if there is no database yet.
func readLastCrawl(ctx context.Context, path string) (config.LastCrawl, *config.Config, error) {
	db, err := storage.Open(ctx, path)
	if errors.Is(err, fs.ErrNotExist) {
		return config.LastCrawl{}, config.Default(), nil
	}
	if err != nil {
		return config.LastCrawl{}, nil, err
	}
	last, settings, err := storage.ReadLastCrawl(ctx, db)
	return last, settings, cmp.Or(err, db.Close())
}

// withAccess adds the last crawl's proxy and logins, which are not stored, from
// its config file. Going on without them could expose the user, or store a login page.
func (s *startup) withAccess(stored *config.Config) (*config.Config, error) {
	keys := slices.DeleteFunc(slices.Clone(s.last.AccessKeys), func(key string) bool { return slices.Contains(s.given, key) })
	if len(keys) == 0 {
		return stored, nil
	}
	file, inFile, err := config.LoadWithKeys(config.Source{File: s.last.AccessFile})
	if err == nil && slices.ContainsFunc(keys, func(key string) bool { return !slices.Contains(inFile, key) }) {
		err = errors.New("give --resume with the same --set or --config")
	}
	if err != nil {
		return nil, &ConfigError{Err: fmt.Errorf("cannot resume without the last crawl's %s, which the database does not store: %w",
			strings.Join(keys, ", "), err)}
	}
	return stored.With(file, keys...), nil
}

// announce says which of the last crawl's settings this one takes over, and which it drops.
func (s *startup) announce(log *slog.Logger) {
	var taken, dropped []string
	own := s.settings.Changed(config.Default())
	chosen := s.fresh.Changed(config.Default()) // a given key may imply another, as an interval does its min_interval
	for _, key := range append(s.lastSettings.Changed(config.Default()), s.last.AccessKeys...) {
		switch {
		case slices.Contains(s.given, key), slices.Contains(chosen, key):
		case slices.Contains(own, key):
			taken = append(taken, key)
		default:
			dropped = append(dropped, key)
		}
	}
	if len(taken) > 0 {
		log.Info("taking over from the last crawl: " + s.settings.Describe(taken))
	}
	if len(dropped) > 0 && !s.resumed {
		log.Warn("dropping settings that the last crawl had: " + s.lastSettings.Describe(dropped) +
			"; `tiercel crawl --resume` keeps a last crawl's settings, and a config file brings these back")
	}
}

// choseContent reports whether the content settings are the user's choice for this
// crawl. Defaults that come from a forgotten config must not rewrite the stored texts.
func (s *startup) choseContent() bool {
	return s.source.File != "" || slices.ContainsFunc(s.given, config.AffectsAnalysis)
}

// record returns what the next crawl needs to know of this one.
func (s *startup) record(unfinished bool) config.LastCrawl {
	record := config.LastCrawl{Unfinished: unfinished, AccessKeys: differingAccess(s.settings, config.Default())}
	for _, name := range []string{s.source.File, s.last.AccessFile} {
		if name == "" || len(record.AccessKeys) == 0 {
			continue
		}
		file, loadErr := config.Load(config.Source{File: name})
		if path, err := filepath.Abs(name); err == nil && loadErr == nil && len(differingAccess(s.settings, file)) == 0 {
			record.AccessFile = path
			break
		}
	}
	return record
}

func differingAccess(a, b *config.Config) []string {
	return slices.DeleteFunc(a.Changed(b), func(key string) bool { return !slices.Contains(config.AccessKeys(), key) })
}
