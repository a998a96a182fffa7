package maintext

import (
	"bytes"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/tiercel-crawler/tiercel/crawler/filter/html/layout"
	"github.com/tiercel-crawler/tiercel/crawler/filter/html/lex"
)

const (
	// VocabularySize is the number of weights that words are hashed into.
	VocabularySize = 1 << 16
	// WeightUnit is the weight that stands for log odds of 1.
	WeightUnit = 64

	maxNameTokens = 24
	maxTextTokens = 24
)

// A Token is a word, hashed to its place in a Vocabulary.
type Token = uint16

// A Vocabulary says how much each word speaks for content or against it, as a signed byte.
type Vocabulary [VocabularySize]byte

// Score returns the log odds, in WeightUnit, that a list of tokens stands for.
func (v *Vocabulary) Score(tokens []Token) int32 {
	var sum int32
	for _, token := range tokens {
		sum += int32(int8(v[token]))
	}
	return int32(float32(sum) * Damping(len(tokens)))
}

// Damping is the factor that keeps many words from counting as much independent evidence.
func Damping(tokens int) float32 { return 2 / float32(math.Sqrt(float64(tokens+3))) }

const (
	fnvBasis = 2166136261
	fnvPrime = 16777619
)

func tokenOf(hash uint32) Token { return Token(hash * 0x9E3779B1 >> 16) }

// appendNameTokens appends the words of a class or id, and each name of several words as a whole.
func appendNameTokens(tokens []Token, names []byte) []Token {
	var buf [16]byte
	for name := range bytes.FieldsSeq(names) {
		whole, words := uint32(1), 0
		for word := range layout.Words(name, buf[:]) {
			hash := uint32(fnvBasis + 1)
			for _, c := range word {
				hash = (hash ^ uint32(c)) * fnvPrime
			}
			whole, words = whole*fnvPrime+hash, words+1
			token := tokenOf(hash)
			if len(tokens) < maxNameTokens && !slices.Contains(tokens, token) {
				tokens = append(tokens, token)
			}
		}
		if words > 1 && len(tokens) < maxNameTokens {
			tokens = append(tokens, tokenOf(whole))
		}
	}
	return tokens
}

// appendTextTokens appends the first words of a block, with all digits alike.
// Those of a short block are also taken in pairs, as labels are stock phrases.
func appendTextTokens(tokens []Token, text []byte) []Token {
	hash, previous := uint32(fnvBasis), uint32(0)
	for i := 0; i <= len(text) && len(tokens) < maxTextTokens; i++ {
		c := byte(' ')
		if i < len(text) {
			c = text[i]
		}
		switch {
		case lex.IsLetter(c) || c >= utf8.RuneSelf:
			hash = (hash ^ uint32(c|0x20)) * fnvPrime
		case lex.IsDigit(c) || c == '$' || c == '%':
			hash = (hash ^ uint32(min(c, '0'))) * fnvPrime
		case hash != fnvBasis:
			tokens = append(tokens, tokenOf(hash))
			if len(text) <= maxLabelBytes {
				tokens = append(tokens, tokenOf(previous*31+hash+1))
			}
			hash, previous = fnvBasis, hash
		}
		if i > 8*maxTextTokens {
			break
		}
	}
	return tokens
}

// wordScores holds what a vocabulary says of each node's names and each block's words.
type wordScores struct {
	nodes, blocks []int32
	tokens        []Token
	// byClass spares most nodes the reading of their class.
	byClass [512]struct {
		class layout.Class
		score int32
	}
	vocabulary *Vocabulary
}

func (s *wordScores) fill(page *layout.Page, v *Vocabulary) {
	if s.vocabulary != v {
		s.vocabulary = v
		clear(s.byClass[:])
	}
	s.nodes, s.blocks = resized(s.nodes, len(page.Nodes)), resized(s.blocks, len(page.Blocks))
	for i := range page.Nodes {
		n := &page.Nodes[i]
		if i == 0 || n.NumBlocks() == 0 {
			continue
		}
		e := page.Tree().At(n.Element)
		known := &s.byClass[n.Class.All>>1%uint32(len(s.byClass))]
		hasID := n.NumBlocks() > 1 && e.Has("id")
		if known.class == n.Class && !hasID {
			s.nodes[i] = known.score
			continue
		}
		s.tokens = NameTokens(s.tokens[:0], page, int32(i))
		s.nodes[i] = v.Score(s.tokens)
		if !hasID {
			known.class, known.score = n.Class, s.nodes[i]
		}
	}
	for i := range s.blocks {
		s.tokens = TextTokens(s.tokens[:0], page, int32(i))
		s.blocks[i] = v.Score(s.tokens)
	}
}

// NameTokens appends the tokens of a node's class and, if it holds several blocks, of its id.
func NameTokens(tokens []Token, page *layout.Page, node int32) []Token {
	n := &page.Nodes[node]
	e := page.Tree().At(n.Element)
	if n.NumBlocks() > 1 {
		tokens = appendNameTokens(tokens, e.Raw("id"))
	}
	if n.Class == (layout.Class{}) {
		return tokens
	}
	return appendNameTokens(tokens, e.Raw("class"))
}

// TextTokens appends the tokens of a block's text.
func TextTokens(tokens []Token, page *layout.Page, block int32) []Token {
	return appendTextTokens(tokens, page.BlockText(block))
}

// A Genre is a kind of page that the vocabulary recognises by its title and metadata.
type Genre int

// The genres.
const (
	Article Genre = iota
	Listing
	Product
	Forum
	NumGenres
)

// appendPageWords appends the tokens of the page's title and names.
func (h *hints) appendPageWords(tokens []Token) []Token {
	tokens = append(appendTextTokens(tokens, h.title), 0)
	var buf [maxNameTokens]Token
	for name := range bytes.FieldsSeq(h.names) {
		for _, token := range appendNameTokens(buf[:0], name) {
			if !slices.Contains(tokens, token) {
				tokens = append(tokens, token)
			}
		}
	}
	return tokens
}

// appendForGenre appends a page's words as the tokens of one genre, since each genre weighs them differently.
func appendForGenre(tokens, words []Token, genre Genre) []Token {
	for _, word := range words {
		tokens = append(tokens, tokenOf(uint32(word)<<8+uint32(genre)+1))
	}
	return tokens
}
