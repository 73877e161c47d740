package sim

import "regexp"

// A regular expression whose source is known is a thing of this sort, with that source as its base.
const patternSort = "regexp"

// patternTable lets code classify an error by a regular expression.
func patternTable() table {
	return table{
		"regexp.MustCompile": plain(func(c *call) *value {
			return &value{kind: thing, id: hash(c.site.id, c.args[0].id), str: patternSort, base: c.args[0]}
		}),
		"regexp.Regexp.MatchString": plain(func(c *call) *value {
			re, s := c.args[0], c.args[1]
			c.run.trial.examined(s, true)
			if re.kind == thing && re.base.kind == constant && s.kind == constant {
				if matched, err := regexp.MatchString(re.base.str, s.str); err == nil {
					return boolean(matched)
				}
			}
			return derive(c.name, re, s)
		}),
	}
}
