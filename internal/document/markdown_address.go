package document

import (
	"bytes"
	"regexp"
	"strings"
)

// bareAddress finds what GitHub's Markdown makes a link of, up to the next space.
var bareAddress = regexp.MustCompile(`(?i)\b(?:(?:https?|ftp)://|www\.)[^\s<>"]+`)

// appendProse is like appendEscaped, for text outside a link. A bare address is linked as it is
// written, so a backslash in it would break it. One that needs any is marked as a link instead.
func appendProse(dst []byte, text string) []byte {
	if !strings.Contains(text, "://") && !strings.Contains(text, "www.") {
		return appendEscaped(dst, text)
	}
	done := 0
	for _, match := range bareAddress.FindAllStringIndex(text, -1) {
		start, word := match[0], text[match[0]:match[1]]
		address := withoutPunctuation(word)
		needsEscapes := len(appendEscaped(nil, word)) > len(word)
		if !needsEscapes || !bareAddress.MatchString(address) {
			continue
		}
		dst, done = appendEscaped(dst, text[done:start]), start+len(address)
		if strings.EqualFold(address[:len("www.")], "www.") {
			dst = appendEscaped(append(escapeFinalBang(dst), '['), address)
			dst = append(dst, "](http://"+escapeAddress(address)+")"...)
		} else {
			dst = append(dst, "<"+address+">"...)
		}
	}
	return appendEscaped(dst, text[done:])
}

// withoutPunctuation trims what belongs to the sentence around an address.
func withoutPunctuation(address string) string {
	unopened := map[byte]int{
		')': strings.Count(address, ")") - strings.Count(address, "("),
		']': strings.Count(address, "]") - strings.Count(address, "["),
	}
	for {
		address = strings.TrimRight(address, ".,:;!?'*")
		last := address[len(address)-1]
		if unopened[last] <= 0 {
			return address
		}
		address = address[:len(address)-1]
		unopened[last]--
	}
}

// escapeFinalBang keeps a link that follows from being taken for an image.
func escapeFinalBang(markdown []byte) []byte {
	rest, found := bytes.CutSuffix(markdown, []byte("!"))
	if !found {
		return markdown
	}
	return append(rest, `\!`...)
}
