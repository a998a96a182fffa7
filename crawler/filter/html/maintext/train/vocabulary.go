package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/boost"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/maintext"
)

const (
	// minSites is on how many sites a word must occur. Rarer ones would only tell sites apart.
	minSites = 4

	epochs       = 3
	learningRate = 0.2
)

// A bag is the words of a block, or of a node's names, with the share of content that they stand for.
type bag struct {
	tokens         []maintext.Token
	wanted, weight float32
}

func bagsOf(p *page) (bags []bag) {
	n := len(p.wanted)
	wantedBefore, weightBefore := make([]float32, n+1), make([]float32, n+1)
	for i := range n {
		wantedBefore[i+1], weightBefore[i+1] = wantedBefore[i]+p.wanted[i]*p.weights[i], weightBefore[i]+p.weights[i]
		bags = append(bags, bag{maintext.TextTokens(nil, p.layout, int32(i)), p.wanted[i], sqrt(min(p.weights[i], 1))})
	}
	// A class that a page repeats is still one piece of evidence.
	uses := map[layout.Class]float32{}
	for _, node := range p.layout.Nodes {
		uses[node.Class]++
	}
	for i, node := range p.layout.Nodes {
		weight := weightBefore[node.Last] - weightBefore[node.First]
		if i == 0 || weight <= 0 || weight > 0.9*weightBefore[n] {
			continue
		}
		tokens := maintext.NameTokens(nil, p.layout, int32(i))
		if len(tokens) > 0 {
			wanted := min((wantedBefore[node.Last]-wantedBefore[node.First])/weight, 1)
			bags = append(bags, bag{tokens, wanted, sqrt(min(weight, 10) / uses[node.Class])})
		}
	}
	return bags
}

// genreBags teach the vocabulary the type of a page.
func genreBags(p *page, chooser *maintext.Chooser) (bags []bag) {
	const repeats = 6 // There are few pages, so each is seen more often than a block is.
	genres := map[string]maintext.Genre{
		"article": maintext.Article, "listing": maintext.Listing, "collection": maintext.Listing,
		"product": maintext.Product, "forum": maintext.Forum,
	}
	for genre := range maintext.NumGenres {
		b := bag{tokens: chooser.PageTokens(genre), weight: 2}
		own, known := genres[p.Type]
		if known && own == genre {
			b.wanted = 1
		}
		bags = append(bags, slices.Repeat([]bag{b}, repeats)...)
	}
	return bags
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// trainVocabulary fits a logistic regression by AdaGrad.
func trainVocabulary(pages []*page) *maintext.Vocabulary {
	var bags []bag
	for _, p := range pages {
		bags = append(bags, p.bags...)
	}
	common := commonTokens(pages)
	weights, squares := make([]float32, maintext.VocabularySize), make([]float32, maintext.VocabularySize)
	random := rand.New(rand.NewPCG(1, 0))
	for range epochs {
		random.Shuffle(len(bags), func(i, j int) { bags[i], bags[j] = bags[j], bags[i] })
		for _, b := range bags {
			var sum float32
			for _, token := range b.tokens {
				sum += weights[token]
			}
			damping := maintext.Damping(len(b.tokens))
			gradient := b.weight * damping * (b.wanted - boost.Probability(int32(sum*damping*boost.Unit)))
			for _, token := range b.tokens {
				if common[token] {
					squares[token] += gradient * gradient
					weights[token] += learningRate * gradient / sqrt(squares[token]+1)
				}
			}
		}
	}
	v := new(maintext.Vocabulary)
	for i, weight := range weights {
		v[i] = byte(int8(min(max(weight*maintext.WeightUnit, math.MinInt8), math.MaxInt8)))
	}
	return v
}

// commonTokens says of each token whether it occurs on minSites sites.
func commonTokens(pages []*page) []bool {
	sites, lastSite := make([]int, maintext.VocabularySize), make([]int, maintext.VocabularySize)
	common, site := make([]bool, maintext.VocabularySize), 0
	pages = slices.SortedFunc(slices.Values(pages), func(a, b *page) int { return strings.Compare(a.Site, b.Site) })
	for i, p := range pages {
		if i == 0 || p.Site != pages[i-1].Site {
			site++
		}
		for _, b := range p.bags {
			for _, token := range b.tokens {
				if lastSite[token] != site {
					lastSite[token], sites[token] = site, sites[token]+1
					common[token] = sites[token] >= minSites
				}
			}
		}
	}
	return common
}
