package retrymap

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
)

// WriteTable writes the map as aligned text.
func (m *Map) WriteTable(w io.Writer) error {
	if len(m.rows) == 0 {
		_, err := io.WriteString(w, "no retries found\n")
		return err
	}
	lines := []string{"#\tPLACE\tOPERATION\tREQUESTS\tTIME\tATTEMPTS\tWAIT\tJITTER\tTIMEOUT\tKEY\tCALLS\tRETRIED"}
	for _, r := range m.rows {
		lines = append(lines, strings.Join([]string{
			strconv.Itoa(r.ID), r.where(), r.Operation, r.Requests.String(), r.Time.String(), r.Attempts.String(),
			r.Wait.String(), string(r.Wait.Jitter), r.limits(), r.Key.String(), r.calls(), r.retried(),
		}, "\t"))
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if _, err := fmt.Fprintln(table, strings.Join(lines, "\n")); err != nil {
		return err
	}
	return table.Flush()
}

// where names the retry, and a caller if that is needed to tell the row from others.
func (r *row) where() string {
	switch n := len(r.Callers); {
	case n == 0 || !r.shared:
		return r.Place.String()
	case n == 1:
		return fmt.Sprintf("%s from %s", r.Place, r.Callers[0])
	default:
		return fmt.Sprintf("%s from %s +%d", r.Place, r.Callers[0], n-1)
	}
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
		return "-"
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
