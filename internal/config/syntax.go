package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/tiercel-crawler/tiercel/internal/text/charset"
)

// parseFile returns the tree of a config file, in whichever encoding it was saved.
func parseFile(content []byte) (*yaml.Node, error) {
	if len(content) > maxFileSize {
		return nil, fmt.Errorf("a config file may have at most %s", formatSize(maxFileSize))
	}
	decoded, _, err := transform.Bytes(charset.Decoder(content, encoding.Nop), content)
	if err != nil || bytes.IndexByte(decoded, 0) >= 0 {
		return nil, errors.New("expected YAML or JSON, but this is not a text file")
	}
	return parseYAML(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(charset.String(decoded)))
}

// parseYAML returns the tree of one document, free of aliases and merge keys.
func parseYAML(text string) (*yaml.Node, error) {
	root := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return new(expander).expand(root, 0)
		case err != nil:
			return nil, explainSyntax(text, err)
		case len(document.Content) == 0 || isNull(document.Content[0]):
		case !isNull(root):
			return nil, mistake(&document, "a second document starts here; remove the ---")
		default:
			root = document.Content[0]
		}
	}
}

// explainSyntax adds the likely cause to a parser's error. It does not quote
// the line, which may hold a secret.
func explainSyntax(text string, err error) error {
	bad, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return fmt.Errorf("invalid YAML: %w", err)
	}
	source := strings.Split(strings.TrimRight(text, "\n"), "\n")
	for i, line := range source[:min(bad.Mark.Line, len(source))] {
		if strings.Contains(line, ":\u00a0") {
			return &Error{Line: i + 1, Err: errors.New("invalid YAML: a no-break space follows the colon; use a plain space")}
		}
	}
	line := bad.Mark.Line
	// The parser finds a missing colon or closing mark only on some later line.
	if line > len(source) || bad.ContextMsg == "while scanning a simple key" || bad.ContextMsg == "while scanning a quoted scalar" {
		line = bad.ContextMark.Line
	}
	line = min(line, len(source))
	if line < 1 {
		return fmt.Errorf("invalid YAML: %s", bad.Message)
	}
	return &Error{Line: line, Err: fmt.Errorf("invalid YAML: %s", likelyCause(source[line-1], bad))}
}

const (
	curlyQuotes = "“”„‘’"
	curlyAdvice = `a curly quote, as word processors make them; use ' or "`
	spaceAdvice = "the line is indented with a tab or a no-break space; use plain spaces"
)

func likelyCause(line string, bad *yaml.LoadError) string {
	indent := line[:len(line)-len(strings.TrimLeftFunc(line, unicode.IsSpace))]
	switch {
	case strings.Trim(indent, " ") != "":
		return spaceAdvice
	case strings.ContainsAny(line, curlyQuotes):
		return curlyAdvice
	case strings.Contains(bad.Message, "escape") || strings.Contains(bad.Message, "hexdecimal"):
		return `a backslash in "double quotes" starts an escape; use 'single quotes', or in JSON write \\`
	case strings.HasPrefix(bad.ContextMsg, "while parsing a flow") && bad.ContextMark.Line < bad.Mark.Line:
		return fmt.Sprintf("%s; check the bracket that opens on line %d", bad.Message, bad.ContextMark.Line)
	case strings.ContainsAny(line, `*[]{}\|@%`):
		return bad.Message + "; put patterns and selectors in 'single quotes'"
	default:
		return bad.Message + "; check the indentation, the quotes, and that a space follows each key's colon"
	}
}
