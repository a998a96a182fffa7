package httpheader

import (
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// MediaType returns the type of a Content-Type in lower case and without
// parameters, or "" if it is malformed. mime.ParseMediaType refuses too much of what servers send.
func MediaType(contentType string) string {
	media, _ := cutBefore(strings.TrimSpace(contentType), ";, \t")
	kind, subtype, _ := strings.Cut(media, "/")
	if !httpguts.ValidHeaderFieldName(kind) || !httpguts.ValidHeaderFieldName(subtype) { // both are tokens
		return ""
	}
	return strings.ToLower(media)
}

// FoldContentType reduces a Content-Type that is repeated, on one line or
// several, to the one that counts by the Fetch standard: the last valid type,
// with the last charset that was given for that type.
func FoldContentType(header http.Header) {
	values := header["Content-Type"]
	isRepeated := len(values) > 1 || strings.Contains(header.Get("Content-Type"), ",")
	if !isRepeated {
		return
	}
	var media, charset string
	for rest := strings.Join(values, ","); rest != ""; rest = strings.TrimPrefix(rest, ",") {
		next := MediaType(rest)
		var params map[string]string
		params, rest = cutParams(rest)
		if next == "" || next == "*/*" {
			continue
		}
		if next != media || params["charset"] != "" {
			media, charset = next, params["charset"]
		}
	}
	if charset != "" {
		media += "; charset=" + charset
	}
	if media != "" {
		header.Set("Content-Type", media)
	}
}
