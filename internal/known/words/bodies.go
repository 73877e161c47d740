package words

import "regexp"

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

// IsGraphQLQuery reports whether a text is a document of GraphQL that only reads: "query Viewer { … }", or just "{ … }".
func IsGraphQLQuery(text string) bool {
	return graphQLQuery.MatchString(text) && !graphQLMutation.MatchString(text)
}
