package phrase

import "github.com/retrylint/retrylint/internal/finding"

// Gate names the lookup that a server's fault is about, as the cause of a finding.
func Gate(f *finding.Fault) string { return "the lookup of the key at " + f.Gate.Site.String() }
