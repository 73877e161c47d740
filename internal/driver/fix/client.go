package fix

import "regexp"

var defaultClientAssignment = regexp.MustCompile(`http\.DefaultClient(\.\w+)? *=[^=]`)

// SetsUpDefaultClient reports whether a file changes the client for all packages. An analyzer cannot see that in an importer.
func SetsUpDefaultClient(source []byte) bool { return defaultClientAssignment.Match(source) }
