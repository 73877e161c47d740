package scope

import (
	"go/ast"
	"go/token"
	"maps"
	"slices"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/guess"
)

// How many bytes of functions are read for the sake of one thing. What needs more is too dear to run,
// and its calls count as operations. The rest of the package has no bearing on these limits.
const (
	maxHelper = 32 << 10 // a retry helper with all its options; what needs more is a protocol or an interpreter
	maxClient = 96 << 10 // an HTTP client with all its endpoints; what needs more is a generated SDK
)

// worthRunning returns the functions that the analysis reads.
func (g *graph) worthRunning() map[*function]bool {
	read := map[*function]bool{}
	if guess.LogPackage.Matches(g.Path) {
		return read // its timers flush buffers
	}
	companions := g.companions()

	// Where the constructors and options are too dear, the code is still read, and its settings are unknown.
	add := func(roots []*function, limit int, companions func(string) []*function) bool {
		slice := g.slice(roots, limit, companions)
		if slice == nil {
			slice = g.slice(roots, limit, nil)
		}
		maps.Copy(read, slice)
		return slice != nil
	}

	if senders := g.senders(); !slices.ContainsFunc(senders, (*function).hasRow) {
		add(senders, maxClient, func(name string) []*function { return companions[name] })
	}

	// The other methods of a helper's types are better known as operations, if they are remote.
	localCompanions := func(name string) []*function {
		return slices.DeleteFunc(slices.Clone(companions[name]), func(f *function) bool {
			return f.remote && f.receiver == name && !g.isHelper(f)
		})
	}
	for _, f := range g.functions {
		if !g.isHelper(f) {
			continue
		}
		// A loop around a callback is worth running, even if nothing else that it calls is read.
		if !add([]*function{f}, maxHelper, localCompanions) && g.repeatsCallback(f) {
			read[f] = true
		}
	}
	return read
}

// senders returns the functions that use an HTTP client, and all that may call them.
func (g *graph) senders() []*function {
	senders := slices.DeleteFunc(slices.Clone(g.functions), func(f *function) bool { return !f.usesHTTPClient() })
	if len(senders) == 0 {
		return nil
	}
	// A method is looked up by its name alone, since an SDK may have thousands of one name.
	callers := map[string][]*function{}
	for _, f := range g.functions {
		for _, name := range slices.Concat(f.plain, f.own, f.selected) {
			callers[name] = append(callers[name], f)
		}
	}
	seen := map[*function]bool{}
	for i := 0; i < len(senders); i++ {
		name := senders[i].Name.Name
		for _, caller := range callers[name] {
			if !seen[caller] {
				seen[caller], senders = true, append(senders, caller)
			}
		}
		delete(callers, name)
	}
	return senders
}

// companions returns, by the name of a type or a variable, the functions that give it its
// meaning: a type's constructors, options and methods, and the functions that set a variable.
func (g *graph) companions() map[string][]*function {
	companions := map[string][]*function{}
	for _, f := range g.functions {
		names := append([]string{f.receiver}, f.made...)
		if f.Type.Results != nil {
			for _, result := range f.Type.Results.List {
				names = append(names, baseType(result.Type))
			}
		}
		for _, name := range f.written {
			if g.variables[name] != nil {
				names = append(names, name)
			}
		}
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			if g.declares(name) {
				companions[name] = append(companions[name], f)
			}
		}
	}
	return companions
}

// slice returns some functions with all that they may call and, unless that is nil, with the
// companions of the names that those mention. It returns nil if they come to more bytes than a limit.
func (g *graph) slice(roots []*function, limit int, companions func(name string) []*function) map[*function]bool {
	slice, seen := map[*function]bool{}, map[string]bool{}
	queue := slices.Clone(roots)

	var follow func(m mentions)
	follow = func(m mentions) {
		for _, name := range m.plain {
			if seen[name] {
				continue
			}
			seen[name] = true
			if f := g.byName[name]; f != nil {
				queue = append(queue, f)
			}
			if v := g.variables[name]; v != nil {
				follow(g.mentionsOf(v.spec, v.imports, ""))
			}
			if companions != nil {
				queue = append(queue, companions(name)...)
				follow(mentions{plain: g.partsOf(name)})
			}
		}
		for _, name := range m.selected {
			if !seen["."+name] {
				seen["."+name], queue = true, append(queue, g.methods[name]...)
			}
		}
	}

	for size := 0; len(queue) > 0; queue = queue[1:] {
		f := queue[0]
		if slice[f] {
			continue
		}
		slice[f] = true
		size += int(f.End() - f.Pos())
		if size > limit {
			return nil
		}
		follow(f.mentions)
		follow(mentions{plain: []string{f.receiver}})
		for _, name := range f.own {
			if method := g.byName[f.receiver+"."+name]; method != nil {
				queue = append(queue, method)
			} else {
				follow(mentions{selected: []string{name}}) // it is a field, or comes from an embedded type
			}
		}
	}
	return slice
}

// partsOf returns the types that the declaration of a type mentions. It leaves out the structs
// within a struct: those are mostly data, where a func or an interface is a policy.
func (g *graph) partsOf(name string) []string {
	isStruct := func(name string) bool {
		_, ok := g.types[name].(*ast.StructType)
		return ok
	}
	if g.types[name] == nil {
		return nil
	}
	return slices.DeleteFunc(g.mentionsOf(g.types[name], nil, "").plain, func(part string) bool {
		return g.types[part] == nil || isStruct(name) && isStruct(part)
	})
}

// sureCallees returns the functions of the package that a function names beyond doubt.
func (g *graph) sureCallees(f *function) (callees []*function) {
	for _, name := range f.plain {
		callees = append(callees, g.byName[name])
	}
	for _, name := range f.own {
		callees = append(callees, g.byName[f.receiver+"."+name])
	}
	for _, name := range f.selected {
		if !token.IsExported(name) && len(g.methods[name]) == 1 {
			callees = append(callees, g.methods[name][0])
		}
	}
	return slices.DeleteFunc(callees, func(f *function) bool { return f == nil })
}

// writtenOutside returns the names that some functions mention and the others write.
// What the former do with those is not all that happens to them.
func (g *graph) writtenOutside(read map[*function]bool) []string {
	mentioned, written := map[string]bool{}, map[string]bool{}
	for f := range read {
		for _, name := range slices.Concat(f.plain, f.own, f.selected, f.written) {
			mentioned[name] = true
		}
	}
	for _, f := range g.functions {
		for _, name := range f.written {
			if mentioned[name] && !read[f] {
				written[name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(written))
}

// needs returns the imports whose functions the analysis may come to, from the code that is read or from a local function.
func (g *graph) needs(read map[*function]bool, locals []Local) []string {
	paths := map[string]bool{}
	// Read code may also call a method of a type from any import of its file, with no mention of the package.
	for f := range read {
		for _, path := range f.imports {
			if _, ok := g.Imports[path]; ok {
				paths[path] = true
			}
		}
	}
	for _, local := range locals {
		for _, name := range local.Provided {
			path, _ := ir.Split(name)
			paths[path] = true
		}
	}
	return slices.Sorted(maps.Keys(paths))
}
