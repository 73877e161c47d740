package report

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/report/manual"
	"github.com/retrylint/retrylint/internal/rule"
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
		Level     string          `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations,omitempty"`
	}
	sarifResult struct {
		RuleID    string `json:"ruleId"`
		RuleIndex int    `json:"ruleIndex"`
		sarifNotice
		Fingerprints map[string]string `json:"partialFingerprints"`
		Related      []sarifRelated    `json:"relatedLocations,omitempty"`
	}
	sarifRelated struct {
		ID int `json:"id"`
		sarifLocation
		Message sarifText `json:"message"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				Line      int `json:"startLine"`
				Column    int `json:"startColumn,omitempty"`
				EndLine   int `json:"endLine,omitempty"`
				EndColumn int `json:"endColumn,omitempty"`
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
	prints := fingerprints(slices.Concat(r.All, r.Findings))
	for _, f := range r.Findings {
		notice := sarifNotice{f.Level.String(), sarifMessage(f.Text()), []sarifLocation{sarifLocationOf(root, f.Place)}}
		fingerprint := prints[placeOf(f)]
		// GitHub reads only the first of these. The second is what other consumers have on record.
		partial := map[string]string{"primaryLocationLineHash": fingerprint, "retrylint/v1": fingerprint}
		result := sarifResult{f.Rule, index[f.Rule], notice, partial, nil}
		for i, op := range f.Listed() {
			result.Related = append(result.Related, sarifRelated{i + 1, sarifLocationOf(root, op.Place), sarifMessage(op.Name)})
		}
		run.Results = append(run.Results, result)
	}
	// GitHub discards all the results of a run that is not successful, so a broken package is only a notification.
	successful := r.Complete() || len(r.Packages) > 0
	run.Invocations = []sarifInvocation{{successful, r.sarifGaps(root)}}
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
	r.Default.Level = rule.UsualLevel(a.Name).String()
	return r
}

// reported tells a finding from the others of its run.
type reported struct {
	rule, identity string
	place          lint.Place
}

func placeOf(f lint.Finding) reported { return reported{f.Rule, f.Identity, f.Place} }

// fingerprints names findings by their code, as a baseline does, so that they stay the same when lines move
// or a message is reworded. Twins are numbered among all findings, whether or not a baseline hides some.
func fingerprints(findings []lint.Finding) map[reported]string {
	prints, twins := map[reported]string{}, map[[sha256.Size]byte]int{}
	for _, f := range findings {
		if prints[placeOf(f)] != "" {
			continue
		}
		sum := sha256.Sum256(fmt.Appendf(nil, "%q", []string{f.Package.PkgPath, f.Place.In, f.Rule, f.Place.Code}))
		twins[sum]++
		prints[placeOf(f)] = fmt.Sprintf("%.12x:%d", sum, twins[sum])
	}
	return prints
}

// sarifGaps tells what was not analysed, or not in full.
func (r Report) sarifGaps(root string) (notices []sarifNotice) {
	for _, p := range r.Problems {
		notices = append(notices, sarifNotice{"error", sarifMessage(Problem(root, p)), nil})
	}
	for _, skip := range r.Skips {
		notice := sarifNotice{"warning", sarifMessage(Skip(skip)), nil}
		if skip.Bug {
			notice.Level = "error"
		}
		if skip.Position.IsValid() {
			notice.Locations = []sarifLocation{sarifLine(root, skip.Position.Filename, skip.Position.Line)}
		}
		notices = append(notices, notice)
	}
	for _, w := range r.Unjudged {
		notices = append(notices, sarifNotice{"note", sarifMessage(Unjudged(w)), []sarifLocation{sarifLine(root, w.Position.Filename, w.Position.Line)}})
	}
	for _, pkg := range r.TestHelpers {
		notices = append(notices, sarifNotice{"note", sarifMessage(TestHelper(pkg)), nil})
	}
	for _, dir := range r.LeftOut {
		notices = append(notices, sarifNotice{"warning", sarifMessage(LeftOut(root, dir)), []sarifLocation{sarifLine(root, filepath.Join(dir, "go.mod"), 1)}})
	}
	return notices
}

func sarifLine(root, name string, line int) (l sarifLocation) {
	file, below := Relative(root, name)
	uri := url.URL{Path: filepath.ToSlash(file)}
	if !below {
		uri = url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(uri.Path, "/")}
	}
	l.Physical.Artifact.URI, l.Physical.Region.Line = uri.String(), line
	return l
}

func sarifLocationOf(root string, place lint.Place) sarifLocation {
	column := func(p lint.Point) int { return len(utf16.Encode([]rune(strings.TrimPrefix(p.Prefix(), "\ufeff")))) + 1 }
	l := sarifLine(root, place.File, place.Line)
	region := &l.Physical.Region
	region.Column, region.EndLine, region.EndColumn = column(place.Point), place.End.Line, column(place.End)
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
