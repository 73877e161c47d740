package retrymap

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode/utf8"
)

// headings name the cells of a row. The first three tell which retry it is.
var headings = []string{"#", "PLACE", "OPERATION", "REQUESTS", "TIME", "ATTEMPTS", "WAIT", "JITTER", "TIMEOUT", "KEY", "CALLS", "RETRIED"}

const noCalls = "-"

func (r *row) cells() []string {
	cells := []string{
		strconv.Itoa(r.ID), r.where(), r.Operation, r.Requests.String(), r.Time.String(), r.Attempts.String(),
		r.Wait.String(), string(r.Wait.Jitter), r.limits(), r.Key.String(), r.calls(), r.retried(),
	}
	for _, name := range r.AtDefault {
		cells[slices.Index(headings, strings.ToUpper(name))] += defaultMark
	}
	return cells
}

// defaultMark follows a figure that holds at the defaults.
const defaultMark = "*"

// footnotes lists the defaults that the figures rest on, and the writes that were not judged. Rows with the same words share a line.
func (m *Map) footnotes() string {
	var text strings.Builder
	list := func(heading string, note func(*row) string) {
		var notes []string
		rows := map[string]string{} // by note
		for _, r := range m.rows {
			if rows[note(r)] == "" && note(r) != "" {
				notes = append(notes, note(r))
			}
			rows[note(r)] += " #" + strconv.Itoa(r.ID)
		}
		if len(notes) > 0 {
			fmt.Fprintf(&text, "\n%s\n", heading)
		}
		for _, note := range notes {
			fmt.Fprintf(&text, " %s: %s\n", rows[note], note)
		}
	}
	list(defaultMark+" At these defaults; -value NAME=VALUE puts in your own.", func(r *row) string { return strings.Join(r.Defaults, " ") })
	list("Retried writes that were not judged:", func(r *row) string { return strings.Join(r.Unjudged, "; ") })
	return text.String()
}

// WriteTable writes the map as aligned text or, if a screen of that width would
// wrap its lines, as a paragraph for each row. A width of 0 is no limit.
func (m *Map) WriteTable(w io.Writer, width int) error {
	text := m.table()
	tooWide := func(line string) bool { return width > 0 && utf8.RuneCountInString(line) > width }
	switch {
	case len(m.rows) == 0:
		text = "no retries found\n"
	case slices.ContainsFunc(strings.Split(text, "\n"), tooWide):
		var paragraphs []string
		for _, r := range m.rows {
			paragraphs = append(paragraphs, r.paragraph(tooWide))
		}
		text = strings.Join(paragraphs, "\n")
	}
	_, err := io.WriteString(w, text+m.footnotes())
	return err
}

func (m *Map) table() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	lines := []string{strings.Join(headings, "\t")}
	for _, r := range m.rows {
		lines = append(lines, strings.Join(r.cells(), "\t"))
	}
	_, _ = fmt.Fprintln(table, strings.Join(lines, "\n")) // a strings.Builder does not fail
	_ = table.Flush()
	return text.String()
}

// paragraph names the retry, and fills lines with its other cells.
func (r *row) paragraph(tooWide func(line string) bool) string {
	const gap = "   "
	cells := r.cells()
	lines := []string{fmt.Sprintf("#%s %s: %s", cells[0], cells[1], cells[2]), ""}
	for i := 3; i < len(cells); i++ {
		cell := gap + strings.ToLower(headings[i]) + ": " + cells[i]
		switch last := &lines[len(lines)-1]; {
		case cells[i] == noCalls:
		case *last != "" && tooWide(*last+cell):
			lines = append(lines, cell)
		default:
			*last += cell
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

// where names the retry, and a caller if that is needed to tell the row from others.
func (r *row) where() string {
	if len(r.Callers) == 0 || !r.shared {
		return r.Place.String()
	}
	caller := r.Callers[0].String()
	if r.Callers[0].File == r.Place.File {
		caller = "line " + strconv.Itoa(r.Callers[0].Line)
	}
	if others := len(r.Callers) - 1; others > 0 {
		caller += " +" + strconv.Itoa(others)
	}
	return r.Place.String() + " from " + caller
}

func (r *row) limits() string {
	text := r.Timeout.String()
	if r.Timeout.figure == unlimited {
		text = "none"
	}
	if r.Deadline != (span{}) {
		text += ", " + r.Deadline.String() + " in all"
	}
	return text
}

func (r *row) calls() string {
	if len(r.Calls) == 0 {
		return noCalls
	}
	var ids []string
	for _, id := range r.Calls {
		ids = append(ids, "#"+strconv.Itoa(id))
	}
	return strings.Join(ids, " ")
}

func (r *row) retried() string {
	words := strings.Fields(r.Retried.summary)
	for word := range strings.FieldsSeq(r.Perhaps.summary) {
		words = append(words, word+"?")
	}
	return strings.Join(words, " ")
}
