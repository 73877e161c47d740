package report

import (
	"encoding/json"
	"net/url"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/finding/rule"
	"github.com/retrylint/retrylint/internal/report/manual"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// The part of SARIF 2.1.0 that a report uses.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		ColumnKind  string            `json:"columnKind"`
		Results     []sarifResult     `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		URI     string      `json:"informationUri"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID      string    `json:"id"`
		Short   sarifText `json:"shortDescription"`
		Full    sarifText `json:"fullDescription"`
		Help    sarifText `json:"help"`
		HelpURI string    `json:"helpUri"`
		Default struct {
			Level string `json:"level"`
		} `json:"defaultConfiguration"`
	}
	sarifInvocation struct {
		Successful    bool          `json:"executionSuccessful"`
		Notifications []sarifNotice `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotice struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifResult struct {
		RuleID    string `json:"ruleId"`
		RuleIndex int    `json:"ruleIndex"`
		sarifNotice
		Locations []sarifLocation `json:"locations"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				Line   int `json:"startLine"`
				Column int `json:"startColumn"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifText struct {
		Text     string `json:"text"`
		Markdown string `json:"markdown,omitempty"`
	}
)

// SARIF returns the findings as a log for code scanning.
func (r Report) SARIF() ([]byte, error) {
	root := r.repository()
	run := sarifRun{ColumnKind: "utf16CodeUnits", Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "retrylint", Version: r.Version, URI: rule.Home, Rules: []sarifRule{}}
	index := map[string]int{}
	for i, a := range r.Analyzers {
		index[a.Name] = i
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRuleOf(a))
	}
	for _, f := range r.Findings {
		notice := sarifNotice{level(f), sarifMessage(f.Message)}
		run.Results = append(run.Results, sarifResult{f.Rule, index[f.Rule], notice, []sarifLocation{sarifLocationOf(root, f.Place)}})
	}
	invocation := sarifInvocation{Successful: len(r.Problems) == 0}
	for _, p := range r.Problems {
		invocation.Notifications = append(invocation.Notifications, sarifNotice{"error", sarifMessage(Problem(root, p))})
	}
	run.Invocations = []sarifInvocation{invocation}
	out, err := json.MarshalIndent(sarifLog{sarifSchema, "2.1.0", []sarifRun{run}}, "", "  ")
	return append(out, '\n'), err
}

func sarifRuleOf(a *analysis.Analyzer) sarifRule {
	summary := manual.Summary(a)
	r := sarifRule{
		ID:      a.Name,
		Short:   sarifText{Text: strings.ToUpper(summary[:1]) + summary[1:]},
		Full:    sarifText{Text: manual.Why(a)},
		Help:    sarifText{manual.Text(a), manual.Markdown(a)},
		HelpURI: a.URL,
	}
	r.Default.Level = level(lint.Finding{Rule: a.Name})
	return r
}

func sarifLocationOf(root string, place lint.Place) (l sarifLocation) {
	file, below := Relative(root, place.File)
	uri := url.URL{Path: filepath.ToSlash(file)}
	if !below {
		uri = url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(uri.Path, "/")}
	}
	l.Physical.Artifact.URI = uri.String()
	l.Physical.Region.Line = place.Line
	l.Physical.Region.Column = len(utf16.Encode([]rune(strings.TrimPrefix(place.Before(), "\ufeff")))) + 1
	return l
}

// In a SARIF message, braces mark placeholders and [text](target) is a link.
var (
	escapeBraces = strings.NewReplacer("{", "{{", "}", "}}")
	escapeLinks  = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
)

func sarifMessage(text string) sarifText {
	if strings.Contains(text, "](") {
		text = escapeLinks.Replace(text)
	}
	return sarifText{Text: escapeBraces.Replace(text)}
}
