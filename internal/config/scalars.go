package config

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"time"

	"github.com/andybalholm/cascadia"
	"github.com/dustin/go-humanize"
	"go.yaml.in/yaml/v4"
	"golang.org/x/net/http/httpguts"

	"github.com/tiercel-crawler/tiercel/internal/version"
)

// scalar makes a codec for numbers, durations and the like. They are read from their text,
// whatever type YAML sees in it, so 8 and "8" are the same. The errors of parse say what is expected.
func scalar[T any](parse func(string) (T, error), format func(T) string) codec[T] {
	return codec[T]{decodeScalar(namingValue(parse)), func(value T) *yaml.Node {
		return &yaml.Node{Kind: yaml.ScalarNode, Value: format(value)}
	}}
}

// checkedText makes a codec for strings, which parse checks and may normalise.
func checkedText(parse func(string) (string, error)) codec[string] {
	return secretText(namingValue(parse))
}

// secretText is checkedText for values that may hold a secret, which no message repeats.
func secretText(parse func(string) (string, error)) codec[string] {
	return codec[string]{decodeScalar(parse), literal}
}

// namingValue adds the value to the errors of parse.
func namingValue[T any](parse func(string) (T, error)) func(string) (T, error) {
	return func(text string) (T, error) {
		value, err := parse(text)
		if err != nil {
			err = fmt.Errorf("bad value %s: %w", show(text), err)
		}
		return value, err
	}
}

func decodeScalar[T any](parse func(string) (T, error)) func(*yaml.Node) (T, error) {
	return func(node *yaml.Node) (value T, err error) {
		if node.Kind != yaml.ScalarNode {
			return value, mistake(node, "expected a single value, not %s; text with [ ], { } or a colon needs quotes", kindOf(node))
		}
		if value, err = parse(node.Value); err != nil {
			return value, mistake(node, "%w", err)
		}
		return value, nil
	}
}

func anyText() codec[string] {
	return checkedText(func(text string) (string, error) { return text, nil })
}

func boolean() codec[bool] {
	return scalar(func(text string) (bool, error) {
		switch strings.ToLower(strings.TrimSpace(text)) {
		case "true", "yes", "on":
			return true, nil
		case "false", "no", "off":
			return false, nil
		}
		return false, errors.New("expected true or false")
	}, strconv.FormatBool)
}

func oneOf[T any](choices ...T) codec[T] {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = fmt.Sprint(choice)
	}
	return scalar(func(text string) (none T, err error) {
		for i, name := range names {
			if strings.EqualFold(name, strings.TrimSpace(text)) {
				return choices[i], nil
			}
		}
		return none, fmt.Errorf("expected one of %s", strings.Join(names, ", "))
	}, func(choice T) string { return fmt.Sprint(choice) })
}

func integer(least, most int) codec[int] {
	return scalar(func(text string) (int, error) {
		n, ok := parseNumber(text, float64(least), float64(most))
		if !ok || n != math.Trunc(n) {
			return 0, fmt.Errorf("expected a whole number from %d to %d", least, most)
		}
		return int(n), nil
	}, strconv.Itoa)
}

func number(least, most float64) codec[float64] {
	return scalar(func(text string) (float64, error) {
		n, ok := parseNumber(text, least, most)
		if !ok {
			return 0, fmt.Errorf("expected a number from %s to %s", formatNumber(least), formatNumber(most))
		}
		return n, nil
	}, formatNumber)
}

func parseNumber(text string, least, most float64) (float64, bool) {
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return n, err == nil && least <= n && n <= most
}

func formatNumber(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

func duration(least time.Duration) codec[time.Duration] {
	return scalar(func(text string) (time.Duration, error) {
		d, err := ParseDuration(text)
		if err == nil && d < least {
			return 0, fmt.Errorf("expected a duration of at least %s", FormatDuration(least))
		}
		return d, err
	}, FormatDuration)
}

func byteSize(least, most int64) codec[int64] {
	return scalar(func(text string) (int64, error) {
		n, err := humanize.ParseBytes(strings.TrimSpace(text))
		// ParseBytes ignores commas, and would read 1,5MB as 15MB.
		inRange := uint64(least) <= n && n <= uint64(most)
		if err != nil || strings.Contains(text, ",") || !inRange {
			return 0, fmt.Errorf("expected a size from %s to %s, such as 16MiB", formatSize(least), formatSize(most))
		}
		return int64(n), nil
	}, formatSize)
}

// formatSize is exact, where humanize rounds.
func formatSize(n int64) string {
	for _, unit := range []struct {
		name  string
		bytes int64
	}{{"MiB", humanize.MiByte}, {"MB", humanize.MByte}, {"KiB", humanize.KiByte}, {"kB", humanize.KByte}} {
		if n%unit.bytes == 0 {
			return strconv.FormatInt(n/unit.bytes, 10) + unit.name
		}
	}
	return strconv.FormatInt(n, 10)
}

func pattern() codec[*regexp.Regexp] {
	parse := func(text string) (*regexp.Regexp, error) {
		if text == "" {
			return nil, errors.New("an empty pattern would match every URL")
		}
		re, err := regexp.Compile(text)
		if bad, ok := errors.AsType[*syntax.Error](err); ok {
			if strings.HasPrefix(text, "*") {
				return nil, errors.New(`expected a regular expression, not a glob: write \.pdf$ for *.pdf`)
			}
			return nil, fmt.Errorf("expected a regular expression: %s", bad.Code)
		}
		return re, err
	}
	return codec[*regexp.Regexp]{decodeScalar(namingValue(parse)), func(re *regexp.Regexp) *yaml.Node { return literal(re.String()) }}
}

// selector compiles each selector now, because goquery lets a bad one match nothing.
func selector() codec[string] {
	return checkedText(func(text string) (string, error) {
		if _, err := cascadia.Compile(text); err != nil {
			return "", fmt.Errorf("expected a CSS selector: %w", err)
		}
		return text, nil
	})
}

func paramName() codec[string] {
	return checkedText(func(text string) (string, error) {
		if text == "" || !isURLText(text) || strings.ContainsAny(strings.TrimSuffix(text, "*"), "*,&=?#") {
			return "", errors.New("expected one parameter name as URLs spell it, such as ref, or its start, such as utm_*")
		}
		return strings.ToLower(text), nil
	})
}

func extension() codec[string] {
	return checkedText(func(text string) (string, error) {
		name := strings.TrimPrefix(strings.TrimPrefix(text, "*"), ".")
		if name == "" || !isURLText(name) || strings.ContainsAny(name, "*,./?#") {
			return "", errors.New("expected the last ending of a file name, such as pdf")
		}
		return strings.ToLower(name), nil
	})
}

func isURLText(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r <= ' ' || r > '~' })
}

// productPlaceholder stands for the running version, so that a saved config does not freeze it.
const productPlaceholder = "tiercel/VERSION"

func product() string { return "tiercel/" + version.String() }

func userAgent() codec[string] {
	c := checkedText(func(text string) (string, error) {
		text = strings.TrimSpace(text)
		if text == "" || !httpguts.ValidHeaderFieldValue(text) {
			return "", errors.New("expected one line of text, such as mybot/1.0 (+https://example.com/bot)")
		}
		return replaceWord(text, productPlaceholder, product()), nil
	})
	c.encode = func(agent string) *yaml.Node { return literal(replaceWord(agent, product(), productPlaceholder)) }
	return c
}

func replaceWord(text, old, replacement string) string {
	parts := strings.Split(text, " ")
	for i, word := range parts {
		if strings.Trim(word, "();,") == old {
			parts[i] = strings.Replace(word, old, replacement, 1)
		}
	}
	return strings.Join(parts, " ")
}
