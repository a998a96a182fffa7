package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

const maxFileSize = 4 << 20

// Source says where settings come from. What it leaves out keeps its value in Base.
type Source struct {
	Base *Config  // nil for the defaults
	File string   // "" for none
	Set  []string // key=value or key+=item, applied in order over the file
}

// Load reads and checks the settings of a source. Every error is an *Error.
func Load(source Source) (*Config, error) {
	c, _, err := LoadWithKeys(source)
	return c, err
}

// LoadWithKeys is like Load, and also returns the keys that the file and the assignments give.
func LoadWithKeys(source Source) (c *Config, given []string, err error) {
	var content []byte
	if source.File != "" {
		if content, err = readFile(source.File); err != nil {
			if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
				err = pathErr.Err // the path is said once
			}
			return nil, nil, &Error{File: source.File, Err: fmt.Errorf("cannot read the config file: %w", err)}
		}
	}
	return load(source, content)
}

// Parse reads and checks the content of a config file. Every error is an *Error.
func Parse(content []byte) (*Config, error) {
	c, _, err := load(Source{}, content)
	return c, err
}

func readFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxFileSize+1))
}

func load(source Source, content []byte) (c *Config, given []string, err error) {
	l := newLoader(source)
	root, err := parseFile(content)
	if err == nil {
		err = l.applySection("", root)
	}
	if err != nil {
		return nil, nil, inFile(source.File, err)
	}
	l.file = setFlag
	for _, assignment := range source.Set {
		if err := l.applyAssignment(assignment); err != nil {
			return nil, nil, inFile(setFlag, err)
		}
	}
	if err := l.completeBands(); err != nil {
		return nil, nil, err
	}
	return l.config, slices.Sorted(maps.Keys(l.given)), nil
}

// loader lays the user's values over the base.
type loader struct {
	config   *Config
	fields   map[string]field
	sections []string
	file     string              // where the values being applied come from
	given    map[string]position // where each key was last set
}

type position struct {
	file string
	line int
}

func newLoader(source Source) *loader {
	l := &loader{config: new(*cmp.Or(source.Base, Default())), fields: make(map[string]field), file: source.File, given: make(map[string]position)}
	for _, s := range l.config.settings() {
		l.fields[s.key] = s.field
		l.sections = append(l.sections, sectionsOf(s.key)...)
	}
	return l
}

func (l *loader) applySection(section string, node *yaml.Node) error {
	if isNull(node) {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		keys := Keys()
		example := keys[slices.IndexFunc(keys, func(key string) bool { return strings.HasPrefix(key, section) })]
		return under(section, mistake(node, "expected keys with values, such as %s, not %s; each key needs a colon and a space", example, kindOf(node)))
	}
	for name, value := range entries(node) {
		if section == "" && strings.HasPrefix(name.Value, "x-") {
			continue // such keys only hold anchors
		}
		if err := l.apply(joinKey(section, name.Value), name, value); err != nil {
			return err
		}
	}
	return nil
}

// apply sets a key or a whole section. Errors point to the line of name.
func (l *loader) apply(key string, name, value *yaml.Node) error {
	if slices.Contains(l.sections, key) {
		return l.applySection(key, value)
	}
	f, ok := l.fields[key]
	if !ok {
		return unknownKey(name, key, append(Keys(), l.sections...))
	}
	if isNull(value) {
		if comment := name.LineComment + value.LineComment; strings.HasPrefix(key, "content.") && isIDSelector(comment) {
			return under(key, mistake(name, "%s starts a comment; put the selector in quotes", show(comment)))
		}
		return nil
	}
	here := position{file: l.file}
	if l.file != setFlag {
		here.line = name.Line
		if first, repeated := l.given[key]; repeated {
			return under(key, repeatedKey(name, first.line))
		}
	}
	l.given[key] = here
	if err := f.decode(value); err != nil {
		return under(key, err)
	}
	return nil
}

func isIDSelector(comment string) bool {
	return len(comment) > 1 && !strings.ContainsAny(comment[1:], " #")
}
