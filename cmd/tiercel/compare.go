package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/internal/audit"
	"github.com/tiercel-crawler/tiercel/internal/term"
	"github.com/tiercel-crawler/tiercel/storage"
)

// baselineFlags names an earlier crawl, and how its URLs translate to the present one's.
type baselineFlags struct {
	path     string
	mappings []string
}

func (f *baselineFlags) addMapFlag(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.mappings, "map", nil, "take the earlier crawl's URLs under one origin for those under another, as `OLD=NEW`; may be repeated")
}

// withBaseline runs a command on the crawl and an earlier one, which is nil if none is named.
func (a *app) withBaseline(ctx context.Context, f baselineFlags, run func(*storage.DB, *audit.Baseline) error) error {
	var baseline audit.Baseline
	for _, text := range f.mappings {
		mapping, err := audit.ParseMapping(text)
		if err != nil {
			return usagef("--map: %w", err)
		}
		baseline.Mappings = append(baseline.Mappings, mapping)
	}
	switch {
	case f.path == "" && len(f.mappings) > 0:
		return usagef("--map needs --baseline")
	case f.path == "":
		return a.withDB(ctx, func(db *storage.DB) error { return run(db, nil) })
	case sameFile(f.path, a.database):
		return usagef("%s is the crawl itself; keep an earlier one with `tiercel backup`, or name the new one with --db", f.path)
	}
	return a.withDB(ctx, func(db *storage.DB) (err error) {
		if baseline.DB, err = storage.Open(ctx, f.path); err != nil {
			// Not wrapped, or a missing file would bring the advice to start a crawl.
			return fmt.Errorf("the earlier crawl: %s", err.Error())
		}
		caveats, err := baseline.Caveats(ctx, db)
		for _, caveat := range caveats {
			a.log.Warn(caveat)
		}
		if err == nil {
			err = run(db, &baseline)
		}
		return cmp.Or(err, baseline.DB.Close())
	})
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func (a *app) compareCommand() *cobra.Command {
	var f baselineFlags
	cmd := &cobra.Command{
		Use:     "compare OLD.db",
		GroupID: groupInspect,
		Short:   "List what differs from an earlier crawl",
		Long: `List the pages that were added or removed since an earlier crawl, and those with
another status, title, description, h1, canonical, indexability or main text.
With --json, each difference is one line of url, field, old and new.`,
		Example: `  tiercel compare last-week.db
  tiercel compare live.db --db staging.db --map https://example.com=https://staging.example.com`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if f.path = args[0]; f.path == "" {
				return usagef("compare needs the name of a file")
			}
			return a.withBaseline(cmd.Context(), f, func(db *storage.DB, baseline *audit.Baseline) error {
				if gap, err := audit.Gap(cmd.Context(), db); err != nil {
					return err
				} else if gap != "" {
					a.log.Warn("pages may be missing, as " + gap)
				}
				if a.json {
					return baseline.Compare(cmd.Context(), db, func(d audit.Difference) error { return printJSON(cmd.OutOrStdout(), d) })
				}
				list := differenceList{sheet: term.NewSheet(cmd.OutOrStdout()), counts: map[string]int{}}
				if err := baseline.Compare(cmd.Context(), db, list.add); err != nil {
					return err
				}
				return list.finish()
			})
		},
	}
	f.addMapFlag(cmd)
	return cmd
}

// differenceList prints differences under their URLs.
type differenceList struct {
	sheet   *term.Sheet
	lastURL string
	urls    int
	kinds   []string // in the order of their first appearance
	counts  map[string]int
}

func (l *differenceList) add(d audit.Difference) error {
	if d.URL != l.lastURL {
		l.sheet.Linef("%s", d.URL)
		l.lastURL, l.urls = d.URL, l.urls+1
	}
	kind := d.Field
	switch {
	case d.Field == audit.FieldPage && d.Old == nil:
		kind = "added"
		l.sheet.Linef("  added")
	case d.Field == audit.FieldPage:
		kind = "removed"
		l.sheet.Linef("  removed")
	case d.Field == audit.FieldText:
		was, _ := d.Old.(string)
		is, _ := d.New.(string)
		was, is = firstDifference(was, is)
		l.sheet.Linef("  text: %q -> %q", was, is)
	default:
		l.sheet.Linef("  %s: %s -> %s", d.Field, showValue(d.Old), showValue(d.New))
	}
	if l.counts[kind]++; l.counts[kind] == 1 {
		l.kinds = append(l.kinds, kind)
	}
	return nil
}

func (l *differenceList) finish() error {
	if l.urls == 0 {
		l.sheet.Linef("Nothing differs.")
		return l.sheet.Flush()
	}
	var counts []string
	for _, kind := range l.kinds {
		counts = append(counts, term.Number(l.counts[kind])+" "+kind)
	}
	l.sheet.Headingf("%s: %s.", term.Count(l.urls, "URL differs", "URLs differ"), strings.Join(counts, ", "))
	return l.sheet.Flush()
}

func showValue(value any) string {
	switch value {
	case nil:
		return "none"
	case true:
		return "yes"
	case false:
		return "no"
	}
	if text, ok := value.(string); ok {
		return `"` + text + `"`
	}
	return fmt.Sprint(value)
}

// firstDifference returns a few words of each text, from just before the first that differs.
func firstDifference(a, b string) (string, string) {
	const before, length = 3, 12
	wordsA, wordsB := strings.Fields(a), strings.Fields(b)
	same := 0
	for same < min(len(wordsA), len(wordsB)) && wordsA[same] == wordsB[same] {
		same++
	}
	excerpt := func(words []string) string {
		start := max(same-before, 0)
		end := min(start+length, len(words))
		text := fmt.Sprintf("%.200s", strings.Join(words[start:end], " "))
		if start > 0 {
			text = "… " + text
		}
		if end < len(words) {
			text += " …"
		}
		return text
	}
	return excerpt(wordsA), excerpt(wordsB)
}
