// Package serve knows the conventions of servers: the handlers of net/http, chi, gin, echo
// and fiber, the names of keys and messages, and what the name of a call says of its job.
package serve

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
)

// The types of a handler's parameters in net/http.
var (
	Writer  = ir.Type{Kind: ir.Interface, Name: "net/http.ResponseWriter"}
	Request = ir.Type{Kind: ir.Pointer, Name: "*net/http.Request"}
)

// frameworks are the modules whose handlers take one context, which is both request and response.
var frameworks = []string{"github.com/gin-gonic/gin", "github.com/labstack/echo", "github.com/gofiber/fiber", "github.com/valyala/fasthttp"}

// InFramework reports whether a function, a type or a field belongs to a web framework.
func InFramework(name string) bool {
	name = strings.TrimPrefix(name, "*")
	return slices.ContainsFunc(frameworks, func(module string) bool { return strings.HasPrefix(name, module) })
}

func isContext(t ir.Type) bool {
	return InFramework(t.Name) && (strings.HasSuffix(t.Name, ".Context") || strings.HasSuffix(t.Name, "Ctx"))
}

// Responds reports whether a type is one through which a response is written.
func Responds(t ir.Type) bool { return strings.HasSuffix(t.Name, ".ResponseWriter") || isContext(t) }

// Handles reports whether a function with these parameters runs as part of an HTTP handler.
func Handles(params []ir.Type) bool {
	return slices.Contains(params, Writer) && slices.Contains(params, Request) || slices.ContainsFunc(params, isContext)
}

// PassesOn reports whether a call hands the request to the next handler, given that its callee is not a known helper.
func PassesOn(callee string, sig *ir.Signature) bool {
	if len(sig.Args) == 0 || len(sig.Results) > 1 || len(sig.Results) == 1 && !sig.Fallible() {
		return false
	}
	if args := sig.Args[1:]; len(args) > 0 {
		return len(args) == 1 && isContext(args[0]) || len(args) == 2 && Handles(args)
	}
	return ir.Last(callee) == "Next" && isContext(sig.Args[0])
}

// HoldsStatus reports whether a field out of sight holds the status that a handler has answered with.
func HoldsStatus(field string) bool {
	return field == "net/http/httptest.ResponseRecorder.Code" || field == "net/http.Response.StatusCode" ||
		InFramework(field) && ir.Last(field) == "Status"
}

// HoldsWriter reports whether a field holds the writer to which a framework's next handler answers.
func HoldsWriter(field string) bool {
	return InFramework(field) && (ir.Last(field) == "Writer" || ir.Last(field) == "ResponseWriter")
}
