package filter

import (
	"bytes"

	"github.com/zeebo/xxh3"
	"golang.org/x/net/html/atom"

	"github.com/tiercel-crawler/tiercel/internal/filter/lex"
)

// knownNames caches roleOfNames, as pages repeat their classes.
type knownNames struct {
	hash  uint64
	role  role
	class classHash
}

// describe returns the role of the current element and a hash of its class.
func (s *scanner) describe(e element) (all role, class classHash) {
	var id []byte
	for i := range s.lexer.NumAttrs() {
		switch key, value := s.lexer.AttrAt(i); {
		case lex.EqualFold(key, "class") && len(value) > 0:
			known := s.lookUpNames(value)
			all, class = all|known.role, known.class
		case lex.EqualFold(key, "id"):
			id = value
		case lex.EqualFold(key, "role"):
			all |= roleOfARIA(value)
		case lex.EqualFold(key, "style"):
			all |= roleOfStyle(value)
		case lex.EqualFold(key, "hidden") && !lex.EqualFold(value, "until-found"):
			all |= roleHidden
		case lex.EqualFold(key, "itemprop") && string(value) == "articleBody":
			all |= roleBody
		}
	}
	all |= e.role
	if id != nil && all&roleSection == 0 && isNamedByTemplate(e.tag) {
		all |= s.lookUpNames(id).role
	}
	return all, class
}

// isNamedByTemplate excludes sections, headings and terms, whose ids repeat the
// author's words: "sharing-data".
func isNamedByTemplate(tag atom.Atom) bool {
	return tag == atom.Div || tag == atom.Td || tag == atom.Table || tag == atom.Ul || tag == atom.P
}

func (s *scanner) lookUpNames(names []byte) knownNames {
	hash := xxh3.Hash(names)
	known := &s.names[hash%uint64(len(s.names))]
	if known.hash != hash {
		first, _, _ := bytes.Cut(bytes.TrimSpace(names), []byte(" "))
		*known = knownNames{hash, roleOfNames(names), classHash{uint16(hash>>48) | 1, uint16(xxh3.Hash(first)) | 1}}
	}
	return *known
}
