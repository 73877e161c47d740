package words

import (
	"regexp"
	"strings"
)

var jsonField = regexp.MustCompile(`"(\w+)"\s*:\s*(?:"((?:[^"\\]|\\.)*))?`)

// FieldsInJSON returns the fields in some JSON, which may have holes, by their folded names.
// A field that is no string is empty. Of two fields with one name, the first counts.
func FieldsInJSON(text string) map[string]string {
	fields := map[string]string{}
	for _, m := range jsonField.FindAllStringSubmatch(text, -1) {
		if _, seen := fields[Fold(m[1])]; !seen {
			fields[Fold(m[1])] = m[2]
		}
	}
	return fields
}

var (
	graphQLQuery    = regexp.MustCompile(`^(\s|\\[nt]|#.*\n)*(query\b[\w\s]*[({@]|\{(\s|\\[nt])*\w)`)
	graphQLMutation = regexp.MustCompile(`\bmutation\b[\w\s]*[({]`)
)

var (
	speltMutation = regexp.MustCompile(`(^|"query"\s*:\s*")\s*mutation\b[\w\s]*[({]`)
	speltQuery    = regexp.MustCompile(`(^|"query"\s*:\s*")\s*query\b[\w\s]*[({]`)
)

// SpellsMutation reports whether a text begins a write of GraphQL, bare or in JSON.
func SpellsMutation(text string) bool { return speltMutation.MatchString(text) }

// SpellsQuery reports whether a text begins a read of GraphQL with the word "query", bare or in JSON.
func SpellsQuery(text string) bool { return speltQuery.MatchString(text) }

// IsGraphQLQuery reports whether a text is a document of GraphQL that only reads: "query Viewer { … }", or just "{ … }".
func IsGraphQLQuery(text string) bool {
	return graphQLQuery.MatchString(text) && !graphQLMutation.MatchString(text)
}

var origin = regexp.MustCompile(`^(.*://[^/]*|\x00)`)

// PathOf returns the path of a URL with holes, or "" if nothing is known of it.
func PathOf(url string) string {
	url, _, _ = strings.Cut(url, "?")
	url = origin.ReplaceAllString(url, "")
	if strings.Trim(url, "/:"+Hole) == "" {
		return ""
	}
	return url
}

// Precondition reports whether a header keeps a write from being applied a second time. Its value may have holes.
// "If-Match: *" does not, since it holds for as long as the resource exists. Nor does If-None-Match with a tag,
// which holds whenever the resource has another, nor If-Unmodified-Since, whose dates count in whole seconds.
func Precondition(header, value string) bool {
	switch bare(header) {
	case "ifmatch":
		return value != "*"
	case "ifnonematch":
		return value == "*" || value == Hole
	}
	return false
}
