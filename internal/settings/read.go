package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/tools/go/analysis"
)

// FileName is the name of the settings file.
const FileName = ".retrylint.yml"

// misnamed is what FileName is often taken for. To pass over such a file would ignore its settings in silence.
const misnamed = ".retrylint.yaml"

// Find returns the settings file for the code in dir, or "" if there is none.
// That is the nearest one from the root of its module up to the root of its repository.
func Find(dir string) string {
	if root := Above(dir, "go.mod"); root != "" {
		dir = root
	}
	dir = Above(dir, FileName, misnamed, ".git")
	for _, name := range []string{FileName, misnamed} {
		if dir != "" && exists(dir, name) {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

// Above returns the nearest directory, from dir upward, that holds any of some names, or "".
func Above(dir string, names ...string) string {
	for !slices.ContainsFunc(names, func(name string) bool { return exists(dir, name) }) {
		if dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}

// Read returns what a settings file and the switches ask for, among all rules. With no name, it is as with an empty file.
func Read(name string, all []*analysis.Analyzer, switches Switches) (Choice, error) {
	if name == "" {
		return new(File).Choose("", all, switches)
	}
	if filepath.Base(name) == misnamed {
		return Choice{}, fmt.Errorf("%s: rename it to %s", name, FileName)
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return Choice{}, fmt.Errorf("cannot read the settings: %w", err)
	}
	f, values, err := parse(data)
	if err != nil {
		return Choice{}, fmt.Errorf("%s: %s", name, strings.TrimPrefix(err.Error(), "yaml: "))
	}
	choice, err := f.Choose(filepath.Dir(name), all, switches)
	if bad := new(badValue); errors.As(err, &bad) {
		at := values[bad.key]
		if bad.item < len(at.Content) {
			at = at.Content[bad.item]
		}
		return Choice{}, fmt.Errorf("%s: line %d: %w", name, at.Line, err)
	}
	return choice, err
}

// parse returns a file, and its values by key, which know their lines.
func parse(data []byte) (f *File, values map[string]*yaml.Node, err error) {
	f, values = new(File), map[string]*yaml.Node{}
	var doc, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	switch err := decoder.Decode(&doc); {
	case errors.Is(err, io.EOF), err == nil && doc.Content[0].Tag == "!!null":
		return f, values, nil
	case err != nil:
		return nil, nil, syntaxError(data, err)
	case doc.Content[0].Kind != yaml.MappingNode:
		return nil, nil, fmt.Errorf("line %d: settings are keys with values, such as strict: true", doc.Content[0].Line)
	}
	switch err := decoder.Decode(&second); {
	case err == nil && second.Content[0].Tag != "!!null":
		return nil, nil, fmt.Errorf("line %d: a second document starts here, and there must be only one", second.Line)
	case err != nil && !errors.Is(err, io.EOF):
		return nil, nil, err
	}

	var keys []string
	for _, field := range reflect.VisibleFields(reflect.TypeFor[File]()) {
		keys = append(keys, field.Tag.Get("json"))
	}
	for pair := range slices.Chunk(doc.Content[0].Content, 2) {
		key, value := pair[0], pair[1]
		i := slices.Index(keys, key.Value)
		switch {
		case i < 0:
			return nil, nil, fmt.Errorf("line %d: unknown key %q; did you mean %q?", key.Line, key.Value, nearest(key.Value, keys))
		case values[key.Value] != nil:
			return nil, nil, fmt.Errorf("line %d: %s is set a second time", key.Line, key.Value)
		}
		values[key.Value] = value
		// The decoder would round a fraction down.
		if field := reflect.ValueOf(f).Elem().Field(i); value.Decode(field.Addr().Interface()) != nil || value.Tag == "!!float" && field.Kind() == reflect.Pointer {
			return nil, nil, fmt.Errorf("line %d: %s takes %s", value.Line, key.Value, takes[field.Kind()])
		}
	}
	return f, values, nil
}

// bareStar matches the start of a line up to a value that begins with a star, which YAML takes for an alias.
var bareStar = regexp.MustCompile(`(?m)^[^#\n]*(\[|,|- |: )\s*\*`)

// syntaxError explains the commonest mistake, for which the decoder has no useful words.
func syntaxError(data []byte, err error) error {
	at := bareStar.FindIndex(data)
	if at == nil || !strings.Contains(err.Error(), "alphabetic or numeric") && !strings.Contains(err.Error(), "unknown anchor") {
		return err
	}
	return fmt.Errorf(`line %d: a pattern that starts with * needs quotes, as in "*_mock.go"`, 1+bytes.Count(data[:at[1]], []byte("\n")))
}

// takes says what a field of a [File] takes.
var takes = map[reflect.Kind]string{
	reflect.Slice:   "a list of texts, such as [a, b]",
	reflect.Map:     "a level for each rule, such as {fixeddelay: note}",
	reflect.Bool:    "true or false",
	reflect.String:  "one text",
	reflect.Pointer: "a whole number",
}
