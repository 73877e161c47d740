package words

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Statement is what the text of some SQL shows.
type Statement struct {
	Known   bool // enough of it is in sight to tell
	Adds    bool // to run it twice adds a second row, or adds to a column twice
	Guarded bool // it is a write that says what to do if it has been done before
	Columns []Column
}

// A Column is one for which an INSERT takes an argument.
type Column struct {
	Name       string
	Arg        int  // its index, or -1 if it goes by name
	Identifies bool // it is named as the id of its row
}

// Duplicate matches the codes and texts by which PostgreSQL, MySQL and SQLite refuse a row that is there already.
var Duplicate = regexp.MustCompile(`(?i)\b(23505|1062|2067)\b|duplicate|unique`)

var (
	sqlComment = regexp.MustCompile(`--[^\n]*|(?s)/\*.*?\*/|["\x60]`)
	sqlInsert  = regexp.MustCompile(`(?s)^\s*insert\s+into\s+([\w.\x00]+)\s*(?:\(([^)]*)\)\s*values\s*\((.*))?`)
	sqlUpsert  = regexp.MustCompile(`\bon\s+(conflict|duplicate)\b|\bnot\s+exists\b|^\s*(insert\s+(or|ignore)|replace|merge|upsert)\b`)
	sqlUpdate  = regexp.MustCompile(`(?s)^\s*update\b.*?\bset\b(.*?)(?:\bwhere\b(.*))?$`)
	sqlAdds    = regexp.MustCompile(`(\w+)\s*=\s*(?:\w+\.)?(\w+)\s*(?:[-+*]|\|\|)`)
	sqlSets    = regexp.MustCompile(`(\w+)\s*=`)
	sqlWord    = regexp.MustCompile(`^\s*[a-z]+\s`)
)

// ParseStatement reads SQL, which may have holes.
func ParseStatement(text string) Statement {
	text = strings.ToLower(sqlComment.ReplaceAllString(text, ""))
	s := Statement{Known: sqlWord.MatchString(text) && !strings.HasSuffix(strings.TrimSpace(text), Hole)}
	insert, update := sqlInsert.FindStringSubmatch(text), sqlUpdate.FindStringSubmatch(text)
	switch {
	case insert != nil:
		s.Guarded = sqlUpsert.MatchString(text)
		s.Columns = columns(insert[1], insert[2], insert[3])
		_, action, _ := strings.Cut(text, " update ")
		s.Adds = s.Known && (!s.Guarded || addsTo(action)) && !strings.Contains(insert[2], Hole)
		if s.Guarded && s.Adds {
			s.Guarded, s.Columns = false, nil // the row is found, and added to
		}
	case update != nil:
		// A test of a column that it sets, as of a version, fails the second time.
		tested := sqlSets.FindAllStringSubmatch(update[2], -1)
		s.Guarded = slices.ContainsFunc(sqlSets.FindAllStringSubmatch(update[1], -1), func(set []string) bool {
			return slices.ContainsFunc(tested, func(test []string) bool { return test[1] == set[1] })
		})
		s.Adds = s.Known && !s.Guarded && addsTo(update[1])
	default:
		s.Guarded = sqlUpsert.MatchString(text)
	}
	return s
}

// addsTo reports whether a list of assignments has one of the form x = x + y.
func addsTo(assignments string) bool {
	return slices.ContainsFunc(sqlAdds.FindAllStringSubmatch(strings.ReplaceAll(assignments, "excluded.", "excluded_"), -1), func(m []string) bool { return m[1] == m[2] })
}

// columns pairs the columns of an INSERT with the placeholders among its values.
func columns(table, names, values string) (all []Column) {
	table = strings.TrimSuffix(table[strings.LastIndexByte(table, '.')+1:], "s")
	given, marks := strings.Split(values, ","), 0
	for i, name := range strings.Split(names, ",") {
		if i >= len(given) {
			break
		}
		name, value := strings.TrimSpace(name), strings.TrimSpace(given[i])
		column := Column{Name: name, Arg: -1, Identifies: slices.Contains([]string{"id", "uuid", "guid", "key", table + "_id", "event_id", "message_id"}, name)}
		switch {
		case strings.HasPrefix(value, "?"):
			column.Arg = marks
		case strings.HasPrefix(value, "$"):
			n, _ := strconv.Atoi(value[1 : len(value)-len(strings.TrimLeft(value[1:], "0123456789"))]) // 0 if there is no number
			column.Arg = n - 1
		case !strings.HasPrefix(value, ":") && !strings.HasPrefix(value, "@"):
			marks += strings.Count(value, "?")
			continue
		}
		all, marks = append(all, column), marks+strings.Count(value, "?")
	}
	return all
}
