package httpheader

import (
	"bufio"
	"net/http"
	"net/textproto"
	"strings"
)

// Parse reads a header as [http.Header.Write] wrote it. After an error it has the lines so far.
func Parse(text string) (http.Header, error) {
	header, err := textproto.NewReader(bufio.NewReader(strings.NewReader(text + "\r\n"))).ReadMIMEHeader()
	return http.Header(header), err
}
