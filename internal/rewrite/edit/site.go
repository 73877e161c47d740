package edit

import (
	"cmp"
	"go/ast"
	"go/token"
	"regexp"
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
)

// maxLines is the length past which a function gets no fix, since each of its fixes must weigh all of it.
const maxLines = 1000

// Builder returns one for a fault. It returns nil if the fault's file cannot be read, or its function is too long or is replayed.
func (fs *Files) Builder(f *finding.Fault) *Builder {
	own, decl := fs.read(f.Pos()), fs.DeclAt(f.Pos())
	if own == nil || decl != nil && (own.line(decl.End())-own.line(decl.Pos()) > maxLines || fs.isReplayed(decl)) {
		return nil
	}
	return &Builder{Pass: fs.Pass, Info: fs.Pass.TypesInfo, Files: fs, fault: f, own: own}
}

var workflowPackage = regexp.MustCompile(`^go\.(temporal\.io/sdk|uber\.org/cadence)/(workflow|internal)$`)

type replayedIndex map[ast.Decl]bool

// isReplayed reports whether a function has the context of a workflow. Its engine runs it
// again from a history, which a clock, a random number or one more step would contradict.
func (fs *Files) isReplayed(decl ast.Decl) bool {
	known := Index(fs, func(*Files) replayedIndex { return replayedIndex{} })
	if _, asked := known[decl]; !asked {
		known[decl] = false
		for node := range ast.Preorder(decl) {
			if id, ok := node.(*ast.Ident); ok {
				obj := syntax.TypeName(fs.Pass.TypesInfo.TypeOf(id))
				known[decl] = known[decl] || obj != nil && obj.Name() == "Context" && workflowPackage.MatchString(obj.Pkg().Path())
			}
		}
	}
	return known[decl]
}

// PosOf returns the position of a site, or NoPos if it is not in the package.
func (fs *Files) PosOf(site *engine.Site) token.Pos { return fs.model().PosOf(site) }

// PosAt returns the position of a site, or NoPos if the fix cannot edit it.
func (b *Builder) PosAt(site *engine.Site) token.Pos {
	if pos := b.Files.PosOf(site); b.Holds(pos) {
		return pos
	}
	return token.NoPos
}

// CallAt returns the call at a site, or nil if there is none that the fix can edit.
func (b *Builder) CallAt(site *engine.Site) *ast.CallExpr { return b.Call(b.PosAt(site)) }

func (fs *Files) model() *finding.Result { return fs.Pass.ResultOf[finding.Analyzer].(*finding.Result) }

// Contains reports whether a position is within a node.
func Contains(node ast.Node, pos token.Pos) bool { return node.Pos() <= pos && pos < node.End() }

// A faultIndex has the faults of a package, each list in the order of the source.
type faultIndex struct {
	at     map[token.Pos][]*finding.Fault
	ofLoop map[place][]*finding.Fault
	ofSend map[place][]*finding.Fault
	inDecl map[ast.Decl][]*finding.Fault // whose fixes may declare a name there
}

// A place is a site without its callers.
type place struct {
	pkg, file string
	line      int32
	pos       token.Pos
}

func placeOf(site *engine.Site) place {
	return place{site.Package(), site.Source.File, site.Source.Line, site.Source.Pos()}
}

func indexFaults(fs *Files) faultIndex {
	index := faultIndex{map[token.Pos][]*finding.Fault{}, map[place][]*finding.Fault{}, map[place][]*finding.Fault{}, map[ast.Decl][]*finding.Fault{}}
	bySource := func(a, b *finding.Fault) int {
		return cmp.Or(cmp.Compare(a.At.Source.File, b.At.Source.File), cmp.Compare(a.Pos(), b.Pos()))
	}
	for _, f := range slices.SortedStableFunc(slices.Values(fs.model().Faults), bySource) {
		decl := fs.DeclAt(f.Pos())
		index.at[f.Pos()], index.inDecl[decl] = append(index.at[f.Pos()], f), append(index.inDecl[decl], f)
		if f.Request != nil && f.Request.Send != nil {
			index.ofSend[placeOf(f.Request.Send)] = append(index.ofSend[placeOf(f.Request.Send)], f)
		}
		if f.Retry != nil {
			index.ofLoop[placeOf(f.Retry.Site)] = append(index.ofLoop[placeOf(f.Retry.Site)], f)
			if holder := fs.DeclAt(fs.PosOf(f.Retry.Site)); holder != decl {
				index.inDecl[holder] = append(index.inDecl[holder], f)
			}
		}
	}
	return index
}

// FaultsAt returns the faults that are reported at a position.
func (fs *Files) FaultsAt(pos token.Pos) []*finding.Fault { return Index(fs, indexFaults).at[pos] }

// FaultsOfSend returns the faults whose requests leave by the same call as that of a site.
func (fs *Files) FaultsOfSend(site *engine.Site) []*finding.Fault {
	if site == nil {
		return nil
	}
	return Index(fs, indexFaults).ofSend[placeOf(site)]
}

// HasFault reports whether the cycle of a retry has a fault of one of some kinds, for any operation or caller.
func (b *Builder) HasFault(r *retry.Retry, rules ...string) bool {
	faults := Index(b.Files, indexFaults).ofLoop[placeOf(r.Site)]
	return slices.ContainsFunc(faults, func(f *finding.Fault) bool { return slices.Contains(rules, f.Rule) })
}

// FirstAttempt returns the call by which the function of a retry makes an attempt before its loop, and whether
// there is one. The call is nil if it cannot be edited. It is direct unless it goes on to the operation as the others do.
func (b *Builder) FirstAttempt(r *retry.Retry) (call *ast.CallExpr, direct, exists bool) {
	frame, path := len(r.Site.Path())-1, r.Op.Site.Path()
	if frame >= len(path) {
		return nil, false, false
	}
	deeper := len(path) > frame+1
	if site := r.Earlier(r.Op); site != nil {
		sameCode := func(a, b *engine.Site) bool { return a.Instr == b.Instr }
		return b.CallAt(site.Path()[frame]), !deeper || !slices.EqualFunc(site.Path()[frame+1:], path[frame+1:], sameCode), true
	}

	// The trial may not see that two requests are one. The last call in the same words above the loop is taken for that too.
	start, attempt := Statement(b.Path(b.PosAt(r.Site))), b.CallAt(path[frame])
	loop := syntax.Unlabelled(start)
	if syntax.LoopBody(loop) == nil || attempt == nil {
		return nil, false, false
	}
	for earlier := range syntax.Nodes[*ast.CallExpr](syntax.FuncAt(b.Info, b.PathTo(loop)).Body) {
		above := earlier.End() < loop.Pos() && b.Scope(earlier) == b.Scope(loop)
		if header, ok := loop.(*ast.ForStmt); ok && header.Init != nil {
			above = above || Contains(header.Init, earlier.Pos())
		}
		if above && earlier != attempt && b.Text(earlier) == b.Text(attempt) && Contains(b.PointBefore(earlier).Owner, loop.Pos()) {
			call = earlier
		}
	}
	return call, call != nil && !deeper, call != nil
}

// Sufferers returns a fault as each of the outermost callers in sight has it. Those know the most about their requests.
func (fs *Files) Sufferers(f *finding.Fault) []*finding.Fault {
	all := []*finding.Fault{f}
	for _, repeat := range fs.model().Repeats {
		if repeat.Identity == f.Identity {
			all = append(all, repeat)
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(inner *finding.Fault) bool {
		hasCaller := slices.ContainsFunc(all, func(outer *finding.Fault) bool { return slices.Contains(inner.Use.Outer, outer.Use) })
		return hasCaller && !inner.Use.Entry.Exported
	})
}

// MaySendForCaller reports whether the call that sends a fault's request may also go through a client that is bounded or out of sight.
func (fs *Files) MaySendForCaller(f *finding.Fault) bool {
	return slices.ContainsFunc(fs.model().Uses, func(u *retry.Use) bool {
		if u.Send == nil || u.Site.Instr != f.Request.Send.Instr {
			return false
		}
		return u.Send.Request.CallersClient || len(u.Send.Request.Deadlines) > 0
	})
}
