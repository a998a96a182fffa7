// Command train makes the model that chooses main text, and measures it.
//
//	go run ./crawler/filter/html/maintext/train -folds 5 FOLDER
//	go run ./crawler/filter/html/maintext/train -out crawler/filter/html/maintext/model.bin FOLDER
//
// FOLDER holds pages and a labels.json, which maps each file's name to its
// "site", its "type" and its main "text". The built-in model was trained on 1,310
// pages of the development split of WCXB, the Web Content Extraction Benchmark by
// Murrough Foley (github.com/Murrough-Foley/web-content-extraction-benchmark, CC BY 4.0).
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/zeebo/xxh3"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/maintext"
)

func main() {
	folds := flag.Int("folds", 0, "cross-validate with this many `groups` of sites")
	out := flag.String("out", "", "train on all pages, and write the model to this `file`")
	texts := flag.String("texts", "", "write each cross-validated page's blocks, with labels and choices, to this `folder`")
	flag.Parse()
	hasTask := *folds >= 2 || *out != ""
	if flag.NArg() != 1 || !hasTask {
		fmt.Fprintln(os.Stderr, "usage: train [-folds N [-texts FOLDER]] [-out FILE] FOLDER")
		os.Exit(2)
	}
	if err := run(flag.Arg(0), *folds, *texts, *out); err != nil {
		fmt.Fprintln(os.Stderr, "train:", err)
		os.Exit(1)
	}
}

func run(folder string, folds int, texts, out string) error {
	pages, err := loadPages(context.Background(), folder)
	if err != nil {
		return err
	}
	if folds > 1 {
		if err := crossValidate(pages, folds, texts); err != nil {
			return err
		}
	}
	if out == "" {
		return nil
	}
	return os.WriteFile(out, train(pages).Bytes(), 0o644)
}

// crossValidate scores each page with a model that has seen nothing of its site.
func crossValidate(pages []*page, folds int, texts string) error {
	var results []result
	chooser := maintext.NewChooser(maintext.NewWords())
	for fold := range folds {
		training, held := split(pages, folds, fold, "test")
		model := train(training)
		for _, p := range held {
			chooser.Choose(p.layout, p.title, model)
			results = append(results, measure(p, p.layout.Document(chooser.Kept()).Text()))
			if texts == "" {
				continue
			}
			if err := os.WriteFile(filepath.Join(texts, p.name+".txt"), annotated(p, chooser.Kept(), results[len(results)-1]), 0o644); err != nil {
				return err
			}
		}
	}
	report(os.Stdout, results)
	return nil
}

// split sets one group of sites apart. Each salt groups them in another way.
func split(pages []*page, folds, fold int, salt string) (rest, held []*page) {
	for _, p := range pages {
		if xxh3.HashString(salt+p.Site)%uint64(folds) == uint64(fold) {
			held = append(held, p)
		} else {
			rest = append(rest, p)
		}
	}
	return rest, held
}
