// Package httpheader reads the response headers that net/http leaves as text, as browsers do.
package httpheader

import (
	"iter"
	"net/http"
	"slices"
	"strings"
)

// Link is one link of a Link header.
type Link struct {
	// Target is as written. It is relative to the response's URL, never to a <base> element.
	Target string
	// Params has the first value of each parameter, under its name in lower case.
	Params map[string]string
}

// Is reports whether the link has a relation, which is given in lower case.
func (l Link) Is(relation string) bool {
	return slices.Contains(strings.Fields(strings.ToLower(l.Params["rel"])), relation)
}

// Links yields the links of a response by RFC 8288, appendix B. It leaves out
// those whose anchor parameter makes them links of another resource.
func Links(header http.Header) iter.Seq[Link] {
	return func(yield func(Link) bool) {
		for _, rest := range header.Values("Link") {
			for {
				_, rest, _ = strings.Cut(rest, "<")
				target, after, closed := strings.Cut(rest, ">")
				if !closed {
					break
				}
				link := Link{Target: target}
				link.Params, rest = cutParams(after)
				if link.Params["anchor"] == "" && !yield(link) {
					return
				}
			}
		}
	}
}

// cutParams reads "; name=value" pairs up to the next comma outside quotes.
// Unlike mime.ParseMediaType it takes any unquoted value, as in type=text/html.
func cutParams(text string) (params map[string]string, rest string) {
	params = map[string]string{}
	for _, text = cutBefore(text, ";,"); strings.HasPrefix(text, ";"); _, text = cutBefore(text, ";,") {
		var name, value string
		name, text = cutBefore(text[1:], "=;,")
		after, hasValue := strings.CutPrefix(text, "=")
		if hasValue {
			value, text = cutValue(strings.TrimLeft(after, " \t"))
		}
		name = strings.ToLower(strings.TrimSpace(name))
		_, repeated := params[name]
		if !repeated {
			params[name] = value
		}
	}
	return params, text
}

func cutValue(text string) (value, rest string) {
	if !strings.HasPrefix(text, `"`) {
		value, rest = cutBefore(text, ";,")
		return strings.TrimSpace(value), rest
	}
	var unquoted []byte
	for i := 1; i < len(text); i++ {
		if text[i] == '"' {
			return string(unquoted), text[i+1:]
		}
		if text[i] == '\\' && i+1 < len(text) {
			i++
		}
		unquoted = append(unquoted, text[i])
	}
	return string(unquoted), ""
}

// cutBefore cuts text before the first of some characters, or else at its end.
func cutBefore(text, chars string) (before, rest string) {
	i := strings.IndexAny(text, chars)
	if i >= 0 {
		return text[:i], text[i:]
	}
	return text, ""
}
