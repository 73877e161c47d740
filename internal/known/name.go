package known

import (
	"strings"

	"github.com/retrylint/retrylint/internal/ir"
)

// ShortName spells a function as its callers do: "net.Dial", "DB.Ping".
// A function literal has no name, so it is told by the function around it.
func ShortName(name string) string {
	if outer, _, isLiteral := strings.Cut(name, "$"); isLiteral {
		return "the function literal in " + ShortName(outer)
	}
	path, rest := ir.Split(name)
	if strings.Contains(rest, ".") {
		return rest
	}
	return packageName(path) + "." + rest
}

// packageName returns the name that a package most likely declares, given its import path.
// The paths "nats-io/nats.go", "rabbitmq/amqp091-go" and "hashicorp/go-retryablehttp" only decorate their names.
func packageName(path string) string {
	name, _, _ := strings.Cut(ir.Base(path), ".")
	name = strings.TrimSuffix(name, "-go")
	return name[strings.LastIndexByte(name, '-')+1:]
}
