package words

import (
	"regexp"
	"slices"
	"strings"
)

// NamesRow reports whether a column, or the field of a struct that stands for it, is named as the id of its row.
func NamesRow(name string) bool {
	return slices.Contains([]string{"id", "uuid", "guid", "key", "eventid", "messageid"}, Fold(strings.TrimSpace(name)))
}

var (
	sqlConflictTarget = regexp.MustCompile(`\bon conflict ?\( ?(\w+) ?\)`)
	sqlGenerated      = regexp.MustCompile(`^(gen_random_uuid|uuid_generate_v[14]\w*|uuidv[47]|nextval) ?\(`)
)

// conflictsOnGenerated reports whether an INSERT, in lower case, guards against a conflict that cannot happen.
// Its columns and its values are given apart. The server makes a new id each time that it runs this:
//
//	insert into charges (id, cents) values (gen_random_uuid(), $1) on conflict (id) do nothing
func conflictsOnGenerated(statement, columns, values string) bool {
	target := sqlConflictTarget.FindStringSubmatch(statement)
	if target == nil {
		return false
	}
	i := slices.Index(strings.Split(strings.ReplaceAll(columns, " ", ""), ","), target[1])
	given := strings.Split(values, ",")
	return 0 <= i && i < len(given) && sqlGenerated.MatchString(strings.TrimSpace(given[i]))
}
