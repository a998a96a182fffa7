package dedup_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/unicode/norm"

	"github.com/tiercel-crawler/tiercel/dedup"
)

func madeUpWords(seed uint64, n int) []string {
	rng := rand.New(rand.NewPCG(seed, 0))
	words := make([]string, n)
	for i := range words {
		for range 2 + rng.IntN(10) {
			words[i] += string(rune('a' + rng.IntN(26)))
		}
	}
	return words
}

func madeUpText(seed uint64, n int) string { return strings.Join(madeUpWords(seed, n), " ") }

func sketchOf(body string) dedup.Sketch { return dedup.NewSketch(dedup.Content{Body: []byte(body)}) }

// alikePair returns two texts whose runs of four words have the given Jaccard index.
func alikePair(seed uint64, size int, index float64) (a, b dedup.Sketch) {
	own := int(math.Round(float64(size-3) * (1 - index) / (1 + index)))
	words := madeUpWords(seed, size+own)
	other := slices.Concat(words[:size-own], words[size:])
	return sketchOf(strings.Join(words[:size], " ")), sketchOf(strings.Join(other, " "))
}

func TestSimilarityAndKeysFollowTheJaccardIndex(t *testing.T) {
	const trials = 100
	for _, c := range []struct{ index, leastFound, mostFound float64 }{{0.95, 1, 1}, {0.85, 0.97, 1}, {0.7, 0.8, 1}, {0.1, 0, 0.02}} {
		for _, size := range []int{200, 800} {
			var found, squaredError float64
			for seed := range uint64(trials) {
				a, b := alikePair(seed, size, c.index)
				if slices.ContainsFunc(a.Keys(), func(key uint64) bool { return slices.Contains(b.Keys(), key) }) {
					found++
				}
				if c.index > 0.5 { // less alike, their openings differ
					squaredError += math.Pow(dedup.Similarity(a, b)-c.index, 2)
				}
			}
			share, deviation := found/trials, math.Sqrt(squaredError/trials)
			if share < c.leastFound || share > c.mostFound || deviation > 0.025 {
				t.Errorf("%d words, %.2f alike: %.3f share a key; similarity is off by %.3f", size, c.index, share, deviation)
			}
		}
	}
}

func TestSketchIgnoresCaseFormAndPunctuation(t *testing.T) {
	text := strings.Repeat("Überlängenzuschlag für Straßen, й 한국어 日本語がある ", 3) + madeUpText(1, 20)
	for _, form := range []string{norm.NFD.String(text), strings.ToUpper(text), strings.ReplaceAll(text, " ", " —\t")} {
		if got := dedup.Similarity(sketchOf(form), sketchOf(text)); got != 1 {
			t.Errorf("%q is only %.2f alike", form, got)
		}
	}
}

func TestSketchIgnoresArabicVowels(t *testing.T) {
	const vowelled = "ذَهَبَ الوَلَدُ مَعَ صَدِيقِهِ لِيَقْرَأَ كِتَابًا جَدِيدًا "
	plain := strings.NewReplacer("\u064b", "", "\u064e", "", "\u064f", "", "\u0650", "", "\u0652", "").Replace(vowelled)
	if got := dedup.Similarity(sketchOf(strings.Repeat(vowelled, 3)), sketchOf(strings.Repeat(plain, 3))); got != 1 {
		t.Errorf("they are only %.2f alike", got)
	}
}

func TestTextWithoutSpaces(t *testing.T) {
	for script, first := range map[string]rune{"Han": 0x4E00, "Thai": 0x0E01} {
		text := func(seed uint64) []rune {
			rng, out := rand.New(rand.NewPCG(seed, 0)), make([]rune, 900)
			for i := range out {
				out[i] = first + rng.Int32N(45)
			}
			return out
		}
		edited := slices.Insert(text(1), 400, first)
		original := sketchOf(string(text(1)))
		if near, far := dedup.Similarity(original, sketchOf(string(edited))), dedup.Similarity(original, sketchOf(string(text(2)))); near < 0.95 || far > 0.05 {
			t.Errorf("%s: an edited copy is %.2f alike, another text %.2f", script, near, far)
		}
	}
}

func TestTooFewWordsGiveNoSketch(t *testing.T) {
	if s := sketchOf("Please log in to see this page."); s != nil || s.Keys() != nil || dedup.Similarity(s, s) != 0 {
		t.Errorf("got a sketch of %d bytes", len(s))
	}
}

// Stored crawls hold sketches and keys: if these change, raise visit.AnalysisVersion.
func TestSketchIsPinned(t *testing.T) {
	long := []byte(madeUpText(1, 3000))
	s := dedup.NewSketch(dedup.Content{Headline: long, Lead: long, Body: long, Template: 7})
	if hash, keys := xxh3.Hash(s), s.Keys(); len(s) > 990 || hash != 0x9f907f60929dc4 || len(keys) != 8 || keys[7] != 0x503d91749e98cef3 {
		t.Errorf("got %d bytes with hash %#x and keys %#x", len(s), hash, keys)
	}
}

func BenchmarkSketch(b *testing.B) {
	for name, text := range textsInScripts() {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				dedup.NewSketch(dedup.Content{Body: text})
			}
		})
	}
}
