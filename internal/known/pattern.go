package known

import (
	"regexp"

	"github.com/retrylint/retrylint/internal/engine"
)

// A regular expression whose source is known is a thing of this sort, with that source as its base.
const patternSort = "regexp"

// patternTable lets code classify an error by a regular expression.
func patternTable() table {
	return table{
		"regexp.MustCompile": plain(func(c call) *value {
			return &value{Kind: engine.Thing, ID: engine.Hash(c.Site.ID(), c.Args[0].ID), Str: patternSort, Base: c.Args[0]}
		}),
		"regexp.Regexp.MatchString": plain(func(c call) *value {
			re, s := c.Args[0], c.Args[1]
			c.stage().examined(s, true)
			if re.Kind == engine.Thing && re.Base.Kind == engine.Constant && s.Kind == engine.Constant {
				if matched, err := regexp.MatchString(re.Base.Str, s.Str); err == nil {
					return engine.Boolean(matched)
				}
			}
			return engine.Derive(c.Name, re, s)
		}),
	}
}
