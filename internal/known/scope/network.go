package scope

import (
	"go/ast"
	"slices"
	"strings"
)

// networkPackages are those whose importers are taken to reach the network.
// Package net is not among them, since so many import it for its addresses alone: see [UsesSockets].
var networkPackages = []string{"net/http", "crypto/tls", "database/sql", "net/rpc", "net/rpc/jsonrpc", "net/smtp", "log/syslog"}

// IsNetworkPackage reports whether a package of the standard library lets its importers reach the network.
func IsNetworkPackage(path string) bool { return slices.Contains(networkPackages, path) }

// remoteStandard lists, by package, the functions of the standard library that talk to another machine.
// A name stands for all that begin with it.
var remoteStandard = map[string][]string{
	"net": {
		"Dial", "Dialer.Dial", "Lookup", "Resolver.Lookup",
		"Conn.Write", "conn.Write", "TCPConn.Write", "UDPConn.Write", "PacketConn.WriteTo",
	},
	"net/http":        {"Get", "Head", "Post"},
	"crypto/tls":      {"Dial", "Dialer.Dial", "Conn.Handshake", "Conn.Write"},
	"net/rpc":         {"Dial", "Client.Call"},
	"net/rpc/jsonrpc": {"Dial"},
	"net/smtp":        {"Dial", "SendMail", "Client.Mail", "Client.Rcpt", "Client.Data", "Client.Auth"},
	"log/syslog":      {"Dial"},
	"database/sql": {
		"DB.Ping", "DB.Exec", "DB.Query", "DB.Begin", "DB.Prepare", "DB.Conn",
		"Conn.Ping", "Conn.Exec", "Conn.Query", "Conn.Begin", "Conn.Prepare",
		"Tx.Exec", "Tx.Query", "Tx.Prepare", "Tx.Commit", "Stmt.Exec", "Stmt.Query", "Row.Scan",
	},
}

// IsRemoteStandard reports whether a member of a standard package, such as "Dial" or "DB.Exec", talks to another machine.
func IsRemoteStandard(path, member string) bool {
	if path == "net/http" && strings.HasPrefix(member, "Header") {
		return false // it only begins like Head
	}
	return slices.ContainsFunc(remoteStandard[path], func(prefix string) bool { return strings.HasPrefix(member, prefix) })
}

// UsesSockets reports whether some files use package net for more than addresses: they dial, look a name up, or hold a connection.
func UsesSockets(files []*ast.File) bool {
	for _, file := range files {
		imports := importsOf(file, nil)
		for node := range ast.Preorder(file) {
			selector, ok := node.(*ast.SelectorExpr)
			if !ok || imports.pathOf(selector) != "net" {
				continue
			}
			if name := selector.Sel.Name; IsRemoteStandard("net", name) || strings.HasSuffix(name, "Conn") || name == "Resolver" {
				return true
			}
		}
	}
	return false
}
