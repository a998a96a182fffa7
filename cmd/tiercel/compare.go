package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tiercel-crawler/tiercel/internal/query/audit"
	"github.com/tiercel-crawler/tiercel/internal/text/term"
	"github.com/tiercel-crawler/tiercel/storage"
)

func compareCommand(a *app) *cobra.Command {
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
			f.path = args[0]
			if f.path == "" {
				return usagef("compare needs the name of a file")
			}
			return a.withBaseline(cmd.Context(), f, func(db *storage.DB, baseline *audit.Baseline) error {
				gap, err := audit.Gap(cmd.Context(), db)
				if err != nil {
					return err
				}
				if gap != "" {
					a.log.Warn("pages may be missing, as " + gap)
				}
				if a.print.json {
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
	if l.counts[kind] == 0 {
		l.kinds = append(l.kinds, kind)
	}
	l.counts[kind]++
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
