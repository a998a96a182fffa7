package lex

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
)

// AppendText appends text to dst with its character references decoded.
func AppendText(dst, text []byte) []byte { return appendDecoded(dst, text, false) }

// AppendValue is AppendText for an attribute's value, where "?a=1&copy=2"
// holds no reference.
func AppendValue(dst, value []byte) []byte { return appendDecoded(dst, value, true) }

func appendDecoded(dst, src []byte, inValue bool) []byte {
	for {
		amp := bytes.IndexByte(src, '&')
		if amp < 0 {
			return append(dst, src...)
		}
		dst = append(dst, src[:amp]...)
		end := referenceEnd(src, amp)
		ref := src[amp:end]
		src = src[end:]
		decoded := decodeReference(ref)
		isLiteral := len(ref) == 1 || (inValue && isLiteralInValue(ref, decoded, src))
		if isLiteral {
			dst = append(dst, ref...)
		} else {
			dst = append(dst, decoded...)
		}
	}
}

func referenceEnd(src []byte, amp int) int {
	i := amp + 1
	if i < len(src) && src[i] == '#' {
		i++
	}
	for i < len(src) && (IsLetter(src[i]) || IsDigit(src[i])) {
		i++
	}
	if i < len(src) && src[i] == ';' {
		i++
	}
	return i
}

func decodeReference(ref []byte) string {
	switch string(ref) { // the commonest, without allocating
	case "&nbsp;":
		return "\u00a0"
	case "&lt;":
		return "<"
	case "&gt;":
		return ">"
	case "&amp;":
		return "&"
	case "&quot;":
		return `"`
	case "&#39;", "&#039;", "&#x27;":
		return "'"
	case "&#8217;", "&rsquo;":
		return "’"
	case "&eacute;":
		return "é"
	case "&egrave;":
		return "è"
	case "&agrave;":
		return "à"
	default:
		return html.UnescapeString(string(ref))
	}
}

// isLiteralInValue reports whether a named reference lacks its semicolon and
// runs on into a letter, a digit or "=".
func isLiteralInValue(ref []byte, decoded string, rest []byte) bool {
	if ref[1] == '#' {
		return false
	}
	last := ref[len(ref)-1]
	matchedOnlyAPrefix := len(decoded) > 1 && strings.HasSuffix(decoded, string(rune(last)))
	isKeyOfQuery := last != ';' && len(rest) > 0 && rest[0] == '='
	return matchedOnlyAPrefix || isKeyOfQuery
}
