package retry

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/known/words"
)

// awaitsAddress reports whether a use is of a write whose method or path its callers may supply, as in
//
//	func (c *Client) post(path string) error { return c.call("POST", path) }
//
// Each of them then makes a write of its own, which a team accepts on its own. So they are surveyed, however far up they are.
func (u *Use) awaitsAddress() bool {
	mayAddress := func(t ir.Type) bool { return t.Kind == ir.String || known.IsRequest(t) }
	if !slices.ContainsFunc(u.Entry.Params, mayAddress) {
		return false
	}
	if u.Send != nil {
		key := u.Send.Request.Key
		return key != nil && key.Constant && lacksAddress(u.Send.Op)
	}
	return len(u.Model().Loop.Retries()) > 0 && slices.ContainsFunc(u.Loop.Ops, lacksAddress)
}

// lacksAddress reports whether an operation may be an HTTP write, and its method or the end of its path is unknown.
func lacksAddress(op known.Op) bool {
	req := op.Request
	if op.Kind != known.Exchange || op.Name != "" {
		return false
	}
	path, _, _ := strings.Cut(req.URL, "?")
	return len(req.Methods) == 0 || req.Writes() && strings.HasSuffix(path, words.Hole)
}
