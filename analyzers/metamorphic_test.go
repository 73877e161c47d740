package analyzers_test

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"hash/crc32"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/analyzers"
	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/driver/load"
)

var (
	seed    = flag.Uint64("seed", 1, "of the changes to the fixtures, and of the generated programs")
	changes = flag.String("changes", "status,names,words,setup,guards,callers,order", "those to make to the fixtures")
)

// The fixtures are changed in ways that mean nothing, and must still get the findings that they want.
// To learn which change matters:
//
//	go test ./analyzers -run Change -changes order -seed 7
func TestChangesThatMeanNothingChangeNoFinding(t *testing.T) {
	t.Parallel()
	c := newCorpus(t)
	byName := map[string]func(*source) string{
		"status": c.otherSuccess, "names": c.rename, "words": c.reword, "setup": c.setUp,
		"guards": c.guard, "callers": c.addCallers, "order": c.reorder,
	}
	for name := range strings.SplitSeq(*changes, ",") {
		require.Contains(t, byName, name)
		c.countMentions()
		before := maps.Clone(c.files)
		for _, file := range slices.Sorted(maps.Keys(before)) {
			c.files[file] = []byte(byName[name](parse(t, file, string(before[file]))))
		}
		require.NotEqual(t, before, c.files, "%s changes nothing", name)
	}

	cfg := load.Config{Dir: c.root, Patterns: []string{"./..."}, Overlay: c.files}
	result, err := lint.Do(lint.Job{Config: cfg, Analyzers: analyzers.All()})
	require.NoError(t, err)
	require.Empty(t, result.Problems)
	for folder, files := range foldersOf(t, result) {
		if folder != "strict" {
			t.Run(folder, func(t *testing.T) { check(t, result, folder, files) })
		}
	}
}

// A corpus is the fixtures while they are changed. A change keeps the number of each line, since messages quote those.
type corpus struct {
	root     string
	files    map[string][]byte
	mentions map[string]int // of each word, in all the files
	random   *rand.Rand
}

func newCorpus(t *testing.T) *corpus {
	root, err := filepath.Abs(fixtures)
	require.NoError(t, err)
	c := &corpus{root, map[string][]byte{}, map[string]int{}, rand.New(rand.NewPCG(*seed, 0))}
	require.NoError(t, filepath.WalkDir(root, func(name string, _ fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(name) == ".go" {
			c.files[name], err = os.ReadFile(name)
		}
		return err
	}))
	return c
}

func (c *corpus) countMentions() {
	clear(c.mentions)
	word := regexp.MustCompile(`\w+`)
	for _, text := range c.files {
		for _, w := range word.FindAll(text, -1) {
			c.mentions[string(w)]++
		}
	}
}

// A source is a parsed file.
type source struct {
	*token.File
	text  string
	file  *ast.File
	funcs []*ast.FuncDecl
}

func parse(t *testing.T, name, text string) *source {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, name, text, parser.ParseComments)
	require.NoError(t, err)
	s := &source{File: fset.File(file.Package), text: text, file: file}
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
			s.funcs = append(s.funcs, fn)
		}
	}
	return s
}

func (s *source) of(node ast.Node) string { return s.text[s.Offset(node.Pos()):s.Offset(node.End())] }

var is200 = regexp.MustCompile(`([!=]= |case )(200|http\.StatusOK)\b`)

// otherSuccess has the code wait for 201 where it waited for 200.
func (*corpus) otherSuccess(s *source) string { return is200.ReplaceAllString(s.text, "${1}201") }

// rename gives a meaningless name to each function that only its own file mentions, and no want comment does.
func (c *corpus) rename(s *source) string {
	var old []string
	for _, fn := range s.funcs {
		name := fn.Name.Name
		if fn.Recv == nil && name != "init" && name != "main" && !c.mentionedApart(s, name) {
			old = append(old, name)
		}
	}
	return replace(s, func(node ast.Node) string {
		id, ok := node.(*ast.Ident)
		if !ok || !slices.Contains(old, id.Name) {
			return ""
		}
		initial := "f"
		if id.IsExported() {
			initial = "F"
		}
		return fmt.Sprintf("%s%x", initial, crc32.ChecksumIEEE([]byte(id.Name)))
	})
}

// mentionedApart reports whether a function's name is used other than in calls of it within its file.
func (c *corpus) mentionedApart(s *source, name string) bool {
	uses := 1 // its declaration
	ast.Inspect(s.file, func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok && s.of(call.Fun) == name {
			uses++
		}
		return true
	})
	return c.mentions[name] > uses
}

var (
	takesMessage = regexp.MustCompile(`^(errors\.New|fmt\.Errorf|log\.(Print|Fatal)\w*|slog\.(Debug|Info|Warn|Error))$`)
	verbOrWord   = regexp.MustCompile(`%[^a-zA-Z]*[a-zA-Z]|\\.|[a-zA-Z]+`)
)

// reword puts other words in the messages of errors and logs, and keeps their verbs.
func (c *corpus) reword(s *source) string {
	if strings.Contains(s.text, ".Error()") {
		return s.text // it may search the messages
	}
	words := strings.Fields("cannot could not while upstream request the of went wrong")
	return replace(s, func(node ast.Node) string {
		call, ok := node.(*ast.CallExpr)
		if !ok || !takesMessage.MatchString(s.of(call.Fun)) || len(call.Args) == 0 {
			return ""
		}
		message, ok := call.Args[0].(*ast.BasicLit)
		if !ok {
			return ""
		}
		reworded := verbOrWord.ReplaceAllStringFunc(message.Value, func(word string) string {
			if word[0] == '%' || word[0] == '\\' {
				return word
			}
			return words[c.random.IntN(len(words))]
		})
		return strings.Replace(s.of(call), message.Value, reworded, 1)
	})
}

// replace returns the text of a file with some nodes replaced. The function returns "" for a node that is to stay.
func replace(s *source, with func(ast.Node) string) string {
	var text strings.Builder
	done := 0
	ast.Inspect(s.file, func(node ast.Node) bool {
		replacement := with(node)
		if replacement == "" {
			return true
		}
		text.WriteString(s.text[done:s.Offset(node.Pos())] + replacement)
		done = s.Offset(node.End())
		return false
	})
	return text.String() + s.text[done:]
}

// guard starts each function that has no caller with a test of a map or a flag that is empty until an importer fills it.
func (c *corpus) guard(s *source) string {
	tests := []string{`_, ok := registry#["a"]; !ok`, `!registry#["a"]`, `len(registry#) == 0`, `!enabled#`}
	const declarations = `
var registry# = map[string]bool{}
var enabled# bool
func Enable#(name string) { registry#[name], enabled# = true, true }
`
	// The files of a package each need names of their own.
	named := strings.NewReplacer("#", fmt.Sprint(crc32.ChecksumIEEE([]byte(filepath.Base(s.Name()))))).Replace
	text := s.text
	for _, fn := range slices.Backward(s.funcs) {
		// A function with callers may run between two attempts, where a way out is no change that means nothing.
		if fn.Name.Name == "init" || c.mentions[fn.Name.Name] > 1 {
			continue
		}
		at, test := s.Offset(fn.Body.Lbrace)+1, tests[c.random.IntN(len(tests))]
		text = text[:at] + named(`if `+test+` { panic("not enabled") };`) + text[at:]
	}
	return text + named(declarations)
}

// setUp starts functions with work that nothing depends on.
func (c *corpus) setUp(s *source) string {
	steps := []string{
		`{ sum := 0; for i := 0; i < 12; i++ { sum += i * i }; _ = sum };`,
		`{ names := map[string]int{"a": 1}; names["b"] = names["a"] + 1 };`,
		`{ var parts []string; for _, p := range []string{"a", "b", "c"} { parts = append(parts, p+"/") }; _ = parts };`,
		`{ twice := func(n int) int { return 2 * n }; _ = twice(twice(3)) };`,
	}
	text := s.text
	for _, fn := range slices.Backward(s.funcs) {
		for at, n := s.Offset(fn.Body.Lbrace)+1, c.random.IntN(4); n > 0; n-- {
			text = text[:at] + steps[c.random.IntN(len(steps))] + text[at:]
		}
	}
	return text
}

// addCallers gives each function that had no caller a few, which pass on what they are given.
func (c *corpus) addCallers(s *source) string {
	text := s.text
	for _, fn := range s.funcs {
		if fn.Recv != nil || fn.Type.TypeParams != nil || fn.Name.Name == "init" || c.mentions[fn.Name.Name] > 1 {
			continue
		}
		var params, args []string
		for _, field := range fn.Type.Params.List {
			for range max(1, len(field.Names)) {
				arg := fmt.Sprint("arg", len(args))
				params = append(params, arg+" "+s.of(field.Type))
				if _, variadic := field.Type.(*ast.Ellipsis); variadic {
					arg += "..."
				}
				args = append(args, arg)
			}
		}
		for n := range 1 + c.random.IntN(3) {
			text += fmt.Sprintf("\nfunc Via%d%s(%s) { %[2]s(%[4]s) }\n", n, fn.Name, strings.Join(params, ", "), strings.Join(args, ", "))
		}
	}
	return text
}

// reorder shuffles the functions. Line comments give each its old place.
func (c *corpus) reorder(s *source) string {
	lines := strings.SplitAfter(s.text, "\n")
	var moved []string
	for _, fn := range s.funcs {
		first, last := s.Line(fn.Pos()), s.Line(fn.End())
		if fn.Doc != nil {
			first = s.Line(fn.Doc.Pos())
		}
		moved = append(moved, fmt.Sprintf("\n//line %s:%d\n\n", filepath.Base(s.Name()), first-1)+strings.Join(lines[first-1:last], ""))
		copy(lines[first-1:], slices.Repeat([]string{"\n"}, last-first+1))
	}
	c.random.Shuffle(len(moved), func(i, j int) { moved[i], moved[j] = moved[j], moved[i] })
	return strings.Join(slices.Concat(lines, moved), "")
}
