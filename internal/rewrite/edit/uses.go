package edit

import (
	"go/ast"
	"go/token"
	"go/types"
)

// useIndex has the identifiers that refer to something, by where that is declared.
type useIndex map[token.Pos][]*ast.Ident

// Uses returns the identifiers in the files that refer to an object or its instances, without the one that declares it.
func (fs *Files) Uses(obj types.Object) []*ast.Ident {
	if obj == nil {
		return nil
	}
	uses := Index(fs, func(*Files) useIndex {
		index := useIndex{}
		for file := range fs.All() {
			for node := range ast.Preorder(file) {
				if id, ok := node.(*ast.Ident); ok && fs.Pass.TypesInfo.Uses[id] != nil {
					declared := fs.Pass.TypesInfo.Uses[id].Pos()
					index[declared] = append(index[declared], id)
				}
			}
		}
		return index
	})
	return append([]*ast.Ident(nil), uses[obj.Pos()]...)
}

// Uses is [Files.Uses].
func (b *Builder) Uses(obj types.Object) []*ast.Ident { return b.Files.Uses(obj) }

// CallOf returns the call whose function a name is, or nil if the name is used in another way.
func (fs *Files) CallOf(name *ast.Ident) *ast.CallExpr {
	if call := Innermost[*ast.CallExpr](fs.PathTo(name)); call != nil && CalledName(call) == name {
		return call
	}
	return nil
}

// CalledName returns the name of the function or method in a call, or nil.
func CalledName(call *ast.CallExpr) *ast.Ident {
	fun := ast.Unparen(call.Fun)
	switch f := fun.(type) {
	case *ast.IndexExpr:
		fun = f.X
	case *ast.IndexListExpr:
		fun = f.X
	case *ast.SelectorExpr:
		fun = f.Sel
	}
	name, _ := fun.(*ast.Ident)
	return name
}
