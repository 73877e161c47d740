package send

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/words"
	"github.com/retrylint/retrylint/internal/retry"
	"github.com/retrylint/retrylint/internal/rewrite/edit"
	"github.com/retrylint/retrylint/internal/rewrite/syntax"
	"github.com/retrylint/retrylint/internal/settings"
)

// Proviso makes the fix that adds a key unsafe, unless the settings say that each endpoint concerned honours keys.
// It returns the comment to put above the key, or "". Once the finding is gone, nothing else would tell a reviewer.
func Proviso(b *edit.Builder, f *finding.Fault) string {
	if retry.Every(b.Files.Sufferers(f), func(s *finding.Fault) bool { return honoursKeys(b, s) }) {
		return ""
	}
	b.Provided("the server honours the key")
	return "// The key prevents duplicates only if the server honours it."
}

// honoursKeys reports whether the settings list the host or the path of a fault's request, or a function that sends it.
func honoursKeys(b *edit.Builder, f *finding.Fault) bool {
	_, address, _ := strings.Cut(f.Request.URL, "://")
	host, _, _ := strings.Cut(strings.ReplaceAll(address, ":", "/"), "/")
	return slices.ContainsFunc(settings.Of(b.Pass).KeyedEndpoints, func(entry string) bool {
		if strings.HasPrefix(entry, "/") {
			return words.MatchesPath(entry, f.Request.URL)
		}
		return strings.EqualFold(entry, host) || f.Op.Site.Innermost(func(s *engine.Site) bool { return ir.Goes(s.Func.Name, entry) }) != nil
	})
}

// NewKey spells a new key, with the UUID package that the file has, if any.
func NewKey(b *edit.Builder, pos token.Pos) string {
	for _, spec := range b.Files.FileAt(pos).Imports {
		if name := b.Info.PkgNameOf(spec); name != nil && name.Imported().Path() == "github.com/google/uuid" && name.Imported().Scope().Lookup("NewString") != nil {
			return b.Member(pos, name.Imported(), "NewString") + "()"
		}
	}
	return b.Kit(pos, "NewKey") + "()"
}

// NewKeyIn is NewKey for use within a node. It puts a comment, if there is one, above the node's statement.
func NewKeyIn(b *edit.Builder, node ast.Node, comment string) string {
	if comment != "" {
		b.Remark(edit.Statement(b.PathTo(node)), comment)
	}
	return NewKey(b, node.Pos())
}

// Nested reports whether two retries repeat the write of a fault. A key for the inner one would differ between the outer one's attempts.
func Nested(b *edit.Builder, f *finding.Fault) bool {
	return slices.ContainsFunc(b.Files.FaultsOfSend(f.Request.Send), func(other *finding.Fault) bool {
		return other.Rule == "nestedretry" && other.Request.Writes()
	})
}

// Carrier returns the first of some calls that sends this one request, and is given it or its client.
func Carrier(b *edit.Builder, f *finding.Fault, calls ...*engine.Site) *engine.Site {
	for _, site := range calls {
		call := b.CallAt(site)
		if call != nil && ByClient(b, call) || RequestArg(b, site, f.Request) != nil && !fansOut(f, site) {
			return site
		}
	}
	return nil
}

// fansOut reports whether a call may send several requests, other than by the retry itself.
func fansOut(f *finding.Fault, call *engine.Site) bool {
	frame := len(f.Retry.Site.Path()) - 1
	for i, site := range f.Op.Site.Path() {
		if loops := site.Loops(); i >= len(call.Path()) && (loops > 1 || loops == 1 && i != frame) {
			return true
		}
	}
	return false
}

// Attach has the call at a carrier send a key, and the bypass of the route to it too, if there is one.
func Attach(b *edit.Builder, key string, carrier *engine.Site, bypass *ast.CallExpr) {
	attach(b, key, b.CallAt(carrier))
	if bypass != nil {
		attach(b, key, bypass)
	}
}

func attach(b *edit.Builder, key string, call *ast.CallExpr) {
	// With a dot import of net/http, only one fix at a time can wrap the client.
	_, dotted := ast.Unparen(call.Fun).(*ast.Ident)
	taken := dotted && slices.ContainsFunc(b.Files.FaultsAt(call.Lparen), func(f *finding.Fault) bool { return f.Rule == "notimeout" })

	switch req := Arg(b, call, syntax.Request); {
	case req != nil:
		b.WrapOutside(req, b.Kit(call.Pos(), "KeyedRequest")+"("+key+", ", ")")
	case ByClient(b, call) && !taken:
		WrapClient(b, call, b.Kit(call.Pos(), "Keyed")+"("+key+", ", b.WrapOutside)
	default:
		b.Spoil()
	}
}
