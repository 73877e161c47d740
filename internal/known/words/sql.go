package words

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Statement is what the text of some SQL shows.
type Statement struct {
	// What it does to the row of a key.

	SQL       bool // it is of a form that is recognised
	Verb      Verb
	Table     string
	Counts    bool          // it gives a count or a truth, and so always a row
	Tolerates bool          // a row that is there already is no error
	LocksRows bool          // until the end of its transaction
	Literals  []string      // the texts that it writes or, if it reads, asks a column to equal
	Interval  time.Duration // the first that it names in seconds or minutes

	// What it does if it is run twice.

	Known   bool // enough of it is in sight to tell
	Adds    bool // it adds a second row, or adds to a column twice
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

const sqlTable = ` ([\w.\x00]+)`

var (
	sqlForms = []struct {
		verb Verb
		text *regexp.Regexp
	}{
		{Lock, regexp.MustCompile(`^select\b.*(advisory\w*_lock|get_lock)|^lock table()`)},
		{Opaque, regexp.MustCompile(`^with\b()|^select\b.*\bfor update|^insert\b.*\bdo update\b.*\breturning`)},
		{Read, regexp.MustCompile(`^select\b.*?\bfrom` + sqlTable)},
		{Claim, regexp.MustCompile(`^(?:insert|replace)\b.*?\binto` + sqlTable + `|^update` + sqlTable)},
		{Delete, regexp.MustCompile(`^delete from` + sqlTable)},
	}

	sqlComment  = regexp.MustCompile(`--[^\n]*|(?s)/\*.*?\*/|["\x60]`)
	sqlWord     = regexp.MustCompile(`^[a-z]+ `)
	sqlCounts   = regexp.MustCompile(`^select (exists|count)\b`)
	sqlLocks    = regexp.MustCompile(`\bfor (no key )?update\b`)
	sqlLiteral  = regexp.MustCompile(`(= ?)?'([^']+)'`)
	sqlInterval = regexp.MustCompile(`interval '?(\d+) ?(second|minute)`)

	sqlWrite    = regexp.MustCompile(`[()] ?(insert into|update|delete from) `)
	sqlInsert   = regexp.MustCompile(`^insert into ([\w.\x00]+) ?(?:\(([^)]*)\) ?values ?\((.*))?`)
	sqlUpsert   = regexp.MustCompile(`\bon (conflict|duplicate)\b|\bnot exists\b|^(insert (or|ignore)|replace|merge|upsert)\b`)
	sqlUpdate   = regexp.MustCompile(`^update\b.*?\bset\b(.*?)(?:\bwhere\b(.*))?$`)
	sqlCoalesce = regexp.MustCompile(`\b(?:coalesce|ifnull) ?\( ?([\w.]+) ?,[^()]*\)`)
	sqlAdds     = regexp.MustCompile(`(\w+) ?= ?(?:\w+\.)?(\w+) ?(?:[-+*]|\|\|)`)
	sqlSets     = regexp.MustCompile(`(\w+) ?=`)
)

// ParseStatement reads SQL, which may have holes.
func ParseStatement(text string) (s Statement) {
	text = strings.Join(strings.Fields(strings.ToLower(sqlComment.ReplaceAllString(text, ""))), " ")
	s.readAccess(text)
	s.readRepeat(text)
	return s
}

// readAccess fills in what a statement does to a row.
func (s *Statement) readAccess(text string) {
	for _, form := range sqlForms {
		if m := form.text.FindStringSubmatch(text); m != nil {
			s.SQL, s.Verb, s.Table = true, form.verb, cmp.Or(m[1:]...)
			break
		}
	}
	s.Counts, s.LocksRows = sqlCounts.MatchString(text), sqlLocks.MatchString(text)
	s.Tolerates = sqlUpsert.MatchString(text) || strings.HasPrefix(text, "update")
	for _, m := range sqlLiteral.FindAllStringSubmatch(text, -1) {
		if s.SQL && (s.Verb != Read || m[1] != "" && !strings.Contains(text, "!"+m[0])) {
			s.Literals = append(s.Literals, m[2])
		}
	}
	if m := sqlInterval.FindStringSubmatch(text); m != nil {
		s.Interval, _ = time.ParseDuration(m[1] + m[2][:1]) // 0 if it is too long
	}
}

// readRepeat fills in what it does to run a statement twice.
func (s *Statement) readRepeat(text string) {
	s.Known, s.Guarded = sqlWord.MatchString(text) && !strings.HasSuffix(text, Hole), sqlUpsert.MatchString(text)
	queries := ""
	if writes := sqlWrite.FindAllStringSubmatchIndex(text, -1); strings.HasPrefix(text, "with ") && len(writes) > 0 {
		if text[writes[0][0]] == '(' {
			s.Known = false // one of its queries writes, and may leave nothing to do the second time
			return
		}
		queries, text = text[:writes[0][2]], text[writes[0][2]:]
	}
	if insert := sqlInsert.FindStringSubmatch(text); insert != nil {
		s.Columns = columns(insert[1], insert[2], insert[3], strings.Count(queries, "?"))
		_, action, _ := strings.Cut(text, " update ")
		s.Guarded = s.Guarded && !conflictsOnGenerated(text, insert[2], insert[3])
		s.Adds = s.Known && (!s.Guarded || addsTo(action)) && !strings.Contains(insert[2], Hole)
		if s.Guarded && s.Adds {
			s.Guarded, s.Columns = false, nil // the row is found, and added to
		}
	} else if update := sqlUpdate.FindStringSubmatch(text); update != nil {
		// A test of a column that it sets, as of a version, fails the second time.
		tested := sqlSets.FindAllStringSubmatch(queries+update[2], -1)
		s.Guarded = slices.ContainsFunc(sqlSets.FindAllStringSubmatch(update[1], -1), func(set []string) bool {
			return slices.ContainsFunc(tested, func(test []string) bool { return test[1] == set[1] })
		})
		s.Adds = s.Known && !s.Guarded && addsTo(update[1])
	}
}

// addsTo reports whether a list of assignments has one of the form x = x + y.
func addsTo(assignments string) bool {
	assignments = sqlCoalesce.ReplaceAllString(strings.ReplaceAll(assignments, "excluded.", "excluded_"), "$1")
	return slices.ContainsFunc(sqlAdds.FindAllStringSubmatch(assignments, -1), func(m []string) bool { return m[1] == m[2] })
}

// columns pairs the columns of an INSERT with the placeholders among its values, given how many question marks come before those.
func columns(table, names, values string, marks int) (all []Column) {
	table = strings.TrimSuffix(table[strings.LastIndexByte(table, '.')+1:], "s")
	given := strings.Split(values, ",")
	for i, name := range strings.Split(names, ",") {
		if i >= len(given) {
			break
		}
		name, value := strings.TrimSpace(name), strings.TrimSpace(given[i])
		column := Column{Name: name, Arg: -1, Identifies: NamesRow(name) || name == table+"_id"}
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
