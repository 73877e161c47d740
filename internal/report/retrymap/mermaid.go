package retrymap

import (
	"fmt"
	"io"
	"strings"
	"unicode"
)

// WriteMermaid writes a flowchart with a box for each retry, and an arrow to each retry that it calls.
func (m *Map) WriteMermaid(w io.Writer) error {
	var b strings.Builder
	b.WriteString("flowchart LR\n")
	for _, r := range m.rows {
		note := ""
		if len(r.Defaults) > 0 {
			note = "<br>at the defaults " + label(strings.Join(r.Defaults, " "))
		}
		fmt.Fprintf(&b, "  r%d[\"%s<br>%s<br>attempts %s, requests %s, time %s%s\"]\n",
			r.ID, label(r.where()), label(r.Operation), label(r.Attempts.String()), label(r.Requests.String()), label(r.Time.String()), note)
	}
	for _, r := range m.rows {
		for _, id := range r.Calls {
			fmt.Fprintf(&b, "  r%d --> r%d\n", r.ID, id)
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// label spells as an entity each character that Mermaid might read as syntax, Markdown, HTML or an icon.
func label(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" /.,-", r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	return b.String()
}
