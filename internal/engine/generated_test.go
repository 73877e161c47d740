package engine_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
)

var (
	seed     = flag.Uint64("seed", 1, "of the generated programs")
	programs = flag.Int("programs", 200, "how many to generate")
)

// A memory is one way for a program to keep a number.
// In its code, # makes a name unique, $ is some number, and every function has a parameter a.
type memory struct {
	global string // its declarations in the package
	local  string // or those in the function under test
	writes []string
	tests  []string

	readOnly bool // only init and Earlier write it
}

// The machine is known to miss blocks behind these, which are left out:
//   - an inherited element that is not zero;
//   - a field that is read through one of several inherited pointers;
//   - an inherited map, array or overwritten struct, once the run has written to it;
//   - the length and the presence of entries in a map that only some paths have written;
//   - an interface that is compared with a number;
//   - a write through s[1:].
var memories = []memory{
	// Package variables.
	{global: "var v# int", writes: []string{"v# = $", "v#++"}, tests: []string{"v# == $", "v# > 0"}},
	{global: "var V# = 1", writes: []string{"V# = $"}, tests: []string{"V# == $"}},
	{global: "var on# bool", writes: []string{"on# = true", "on# = a > 0", "on# = !on#"}, tests: []string{"on#", "!on#"}},
	{global: `var mode# = "a"`, writes: []string{`mode# = "b"`, `mode# += "b"`}, tests: []string{`mode# == "a"`, "len(mode#) == $"}},
	{global: "var v# int; var p# = &v#", writes: []string{"*p# = $", "v# = $"}, tests: []string{"v# == $", "*p# == $"}},
	{global: "var f# func() int", writes: []string{"f# = func() int { return $ }"}, tests: []string{"f# == nil", "f# != nil && f#() == $"}},
	{global: "var x# any", writes: []string{"x# = $", `x# = "a"`}, tests: []string{"x# == nil"}},

	// Maps and slices.
	{global: "var m# = map[int]int{}", readOnly: true, writes: []string{"m#[$] = $", "{ alias := m#; alias[$] = 1 }", "delete(m#, $)"},
		tests: []string{"m#[$] == $", "_, ok := m#[$]; ok", "len(m#) > 0", "func() bool { for range m# { return true }; return false }()"}},
	{global: "var m# = map[int]int{1: 1}", readOnly: true, writes: []string{"m#[$] = $", "delete(m#, $)", "clear(m#)"},
		tests: []string{"m#[$] == $", "_, ok := m#[$]; ok", "len(m#) == $"}},
	{global: "var m# map[int]bool", writes: []string{"m# = map[int]bool{$: true}"}, tests: []string{"m#[$]", "m# == nil", "len(m#) > 0"}},
	{global: "var s# []int", writes: []string{"s# = append(s#, $)", "s# = []int{$}", "s# = nil"},
		tests: []string{"len(s#) == $", "s# == nil", "len(s#) > 0 && s#[0] == $"}},
	{global: "var r# [3]int", readOnly: true, writes: []string{"r#[$] = $"}, tests: []string{"r#[$] == $"}},

	// Fields.
	{global: "type t# struct{ n int }; var c# t#", writes: []string{"c#.n = $", "c# = t#{$}", "{ p := &c#; p.n = $ }"}, tests: []string{"c#.n == $"}},
	{global: "type t# struct{ n int }; var c# = &t#{n: 1}; func (t *t#) set(n int) { t.n = n }",
		writes: []string{"c#.n = $", "c#.set($)"}, tests: []string{"c#.n == $"}},
	{global: "type t# struct{ n int }; var c# = &t#{n: 1}", readOnly: true, writes: []string{"*c# = t#{$}"}, tests: []string{"c#.n == $"}},
	{global: "type t# struct{ in struct{ N int }; m map[int]bool }; func new#() *t# { return &t#{m: map[int]bool{}} }; var c# = new#()", readOnly: true,
		writes: []string{"c#.in.N = $", "c#.m[$] = true"}, tests: []string{"c#.in.N == $", "c#.m[$]"}},

	// What the function makes itself.
	{local: "v# := 0; p# := &v#; _ = p#", writes: []string{"*p# = $", "v# += $"}, tests: []string{"v# == $", "*p# == $"}},
	{local: "v#, w# := 0, 0; p# := &v#; if a > 0 { p# = &w# }; _ = p#", writes: []string{"*p# = $", "w# = $"}, tests: []string{"v# == $", "w# == $", "*p# == $"}},
	{local: "v# := 0; up# := func() { v#++ }; _ = up#", writes: []string{"up#()"}, tests: []string{"v# == $"}},
	{local: "m# := map[int]int{}; alias# := m#; _ = alias#", writes: []string{"m#[$] = $", "alias#[$] = $", "delete(m#, $)"},
		tests: []string{"m#[$] == $", "_, ok := m#[$]; ok"}},
	{local: "var s# []int", writes: []string{"s# = append(s#, $)"}, tests: []string{"len(s#) == $", "len(s#) > 0 && s#[0] == $"}},
	{local: "s# := []int{0, 1, 2}", writes: []string{"s#[$] = $"}, tests: []string{"s#[$] == $"}},
	{global: "type t# struct{ n int; next *t# }; func (t *t#) set(n int) { t.next.n = n }", local: "c# := &t#{}; d# := t#{next: c#}; _ = d#",
		writes: []string{"d#.set($)", "d#.next.n = $", "c#.n = $"}, tests: []string{"c#.n == $", "d#.next.n == $"}},
}

// A generator writes one program. Its function F branches on memory that init, Earlier and F itself write.
type generator struct {
	*rand.Rand
	memories []memory
	markers  int
}

func pick[T any](g *generator, from ...T) T { return from[g.IntN(len(from))] }

// generate returns the declarations of a program. Its names end in its number, so that all fit in one package.
func generate(number int) string {
	g := &generator{Rand: rand.New(rand.NewPCG(*seed, uint64(number)))}
	var globals, locals, inits, earlier string
	for i := range 1 + g.IntN(2) {
		m := pick(g, memories...).named(fmt.Sprintf("%d_%d", number, i))
		g.memories = append(g.memories, m)
		globals += m.global + "\n"
		locals += m.local + "\n"
		if m.local == "" {
			inits += pick(g, "", pick(g, m.writes...)+"\n")
			earlier += pick(g, "", pick(g, m.writes...)+"\n")
		}
	}
	body := g.statement(2) + g.statement(2)
	for _, m := range g.memories {
		body += g.branch(m, 0)
	}
	text := fmt.Sprintf("%sfunc init() {\na := 1\n_ = a\n%s}\nfunc Earlier%d(a int) {\n%s}\nfunc F%[3]d(a int) (result int) {\n%[5]s%sreturn result\n}\n",
		globals, inits, number, earlier, locals, body)
	for strings.Contains(text, "$") {
		text = strings.Replace(text, "$", pick(g, "0", "1", "2", "a"), 1)
	}
	return strings.ReplaceAll(text, "mark(", fmt.Sprintf("mark(%d, ", number))
}

func (m memory) named(suffix string) memory {
	name := strings.NewReplacer("#", suffix).Replace
	named := memory{global: name(m.global), local: name(m.local), readOnly: m.readOnly}
	for _, write := range m.writes {
		named.writes = append(named.writes, name(write))
	}
	for _, test := range m.tests {
		named.tests = append(named.tests, name(test))
	}
	return named
}

func (g *generator) statement(depth int) string {
	m := pick(g, g.memories...)
	if depth == 0 || g.IntN(3) == 0 {
		if m.readOnly {
			return ""
		}
		return pick(g, "", pick(g, m.writes...)+"\n")
	}
	if g.IntN(2) == 0 {
		return g.branch(m, depth-1)
	}
	return fmt.Sprintf(pick(g, "if a > 0 {\n%s}\n", "for range $ {\n%s}\n", "func() {\n%s}()\n"), g.statement(depth-1))
}

// branch returns an if statement. Each side starts with a marker, and one of them adds to the result.
func (g *generator) branch(m memory, depth int) string {
	g.markers += 2
	first := g.markers - 2
	return fmt.Sprintf("if %s {\nmark(%d)\nresult += %d\n%s} else {\nmark(%d)\n%s}\n",
		pick(g, m.tests...), first, first+1, g.statement(depth), first+1, g.statement(depth))
}

// markersReached compiles the programs and runs them. It returns the markers that each has come to.
func markersReached(t *testing.T, sources []string) [][]int {
	main := "package main\nfunc mark(program, marker int) { println(program, marker) }\n" + strings.Join(sources, "") +
		"func drive(f func(int) int, earlier func(int)) { for _, a := range []int{0, 2, 1, 0} { f(a); earlier(a); f(2 - a) } }\n" +
		"func main() {\n" + numbered(len(sources), "drive(F#, Earlier#)\n") + "}\n"
	file := filepath.Join(t.TempDir(), "main.go")
	require.NoError(t, os.WriteFile(file, []byte(main), 0o600))
	out, err := exec.CommandContext(t.Context(), "go", "run", "-gcflags=-N -l", file).CombinedOutput()
	require.NoError(t, err, "%s", out)

	reached := make([][]int, len(sources))
	for line := range strings.Lines(string(out)) {
		var program, marker int
		_, err := fmt.Sscan(line, &program, &marker)
		require.NoError(t, err)
		reached[program] = append(reached[program], marker)
	}
	return reached
}

const declareMark = "func mark(program, marker int) {}\n"

// A whole runs every instruction, and notes the markers in the blocks that it enters.
type whole struct {
	engine.Bystander
	markers map[int]bool
}

func (whole) Slices() bool { return false }

func (w whole) Enter(fr *engine.Frame, block int) {
	for _, in := range fr.Blocks[block].Instrs {
		if in.Op == ir.Call && ir.Last(in.Name) == "mark" {
			w.markers[int(fr.Consts[^in.Args[1]].Num)] = true
		}
	}
}

// To try other programs:
//
//	go test ./internal/engine -run Generated -seed 7 -programs 2000
func TestGeneratedProgramsEnterNoBlockThatADoubtingRunMisses(t *testing.T) {
	sources := make([]string, *programs)
	for i := range sources {
		sources[i] = generate(i)
	}
	for i, reached := range markersReached(t, sources) {
		require.NotEmpty(t, reached)
		m, seen := newMachine(t, sources[i]+declareMark), whole{markers: map[int]bool{}}
		gaps := m.Run(seen, 1, func() { m.StartDoubting(m.code("F" + strconv.Itoa(i))) })
		assert.Empty(t, gaps)
		for _, marker := range reached {
			if !seen.markers[marker] {
				t.Errorf("marker %d is missed in\n%s", marker, sources[i])
				break
			}
		}
	}
}

func TestGeneratedProgramsReturnTheSameWhenSliced(t *testing.T) {
	compared := 0
	for i := range *programs {
		source, name := generate(i), "F"+strconv.Itoa(i)
		m := newMachine(t, source+declareMark)
		want, _ := m.run(whole{markers: map[int]bool{}}, name)
		// A slice may know more, since it leaves out loops that blur what they carry.
		if slices.ContainsFunc(want.Alts(), func(v *engine.Value) bool { return v.Kind != engine.Constant }) {
			continue
		}
		got, _ := m.run(engine.Bystander{}, name)
		assert.Equal(t, show(want), show(got), source)
		compared++
	}
	assert.Greater(t, compared, *programs/2)
}
