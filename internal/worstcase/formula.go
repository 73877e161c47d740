package worstcase

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Formula is a count in terms of settings: a constant times some factors, such as 3×(MaxRetries+1)².
type Formula struct {
	Scale   float64
	factors []factor
}

// A factor is (slope×setting + offset) to some power.
type factor struct {
	setting       *Setting
	slope, offset float64
	power         int
}

func (f factor) at(n float64) float64 { return math.Pow(f.slope*n+f.offset, float64(f.power)) }

// probes are the values that a setting without a default is tried at. The others have the first meanwhile.
var probes = [...]float64{3, 4, 5}

// A series is a count at each of the probes of one setting.
type series [len(probes)]float64

// fit returns the formula that gives the counts which each setting has brought out, or nil if there is none.
func fit(settings []*Setting, counts []series) *Formula {
	f := &Formula{Scale: counts[0][0]}
	for i, s := range settings {
		factors, ok := factorsOf(s, counts[i])
		if !ok {
			return nil
		}
		for _, x := range factors {
			f.Scale /= x.at(probes[0])
		}
		f.factors = append(f.factors, factors...)
	}
	whole := math.Round(f.Scale)
	if len(f.factors) == 0 || whole < 1 || !near(whole, f.Scale) {
		return nil
	}
	f.Scale = whole
	return f
}

// factorsOf returns the fewest factors in one setting to which some counts are proportional.
func factorsOf(s *Setting, counts series) (_ []factor, ok bool) {
	proportional := func(factors []factor) bool {
		var scales series
		for i, n := range probes {
			scales[i] = counts[i]
			for _, f := range factors {
				scales[i] /= f.at(n)
			}
		}
		return near(scales[0], scales[1]) && near(scales[0], scales[2])
	}

	// A loop runs N times, give or take the first attempt or the last, and up to three such loops may nest.
	candidates := [][]factor{nil}
	offsets := []float64{0, 1, -1, 2}
	for i, a := range offsets {
		for power := 1; power <= 3; power++ {
			candidates = append(candidates, []factor{{s, 1, a, power}})
		}
		for _, b := range offsets[:i] {
			candidates = append(candidates, []factor{{s, 1, b, 1}, {s, 1, a, 1}})
		}
	}
	slope := counts[1] - counts[0]
	candidates = append(candidates, []factor{{s, slope, counts[0] - slope*probes[0], 1}})
	i := slices.IndexFunc(candidates, proportional)
	if i < 0 {
		return nil, false
	}
	return candidates[i], true
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*math.Abs(a) }

// Unscaled returns the formula without its constant.
func (f *Formula) Unscaled() *Formula { return &Formula{1, f.factors} }

// String spells the formula in the code's own names.
func (f *Formula) String() string {
	text := f.Term()
	if f.Scale == 1 && len(f.factors) == 1 && f.factors[0].power == 1 {
		return strings.TrimSuffix(strings.TrimPrefix(text, "("), ")")
	}
	return text
}

// Term is String for a formula that is to be multiplied.
func (f *Formula) Term() string {
	var parts []string
	if f.Scale != 1 {
		parts = append(parts, strconv.FormatFloat(f.Scale, 'f', -1, 64))
	}
	for _, x := range f.factors {
		text := f.nameOf(x.setting)
		if x.slope != 1 {
			text = fmt.Sprintf("%g×%s", x.slope, text)
		}
		if x.offset != 0 {
			text = fmt.Sprintf("(%s%+g)", text, x.offset)
		}
		parts = append(parts, text+[]string{2: "²", 3: "³"}[x.power])
	}
	return strings.Join(parts, "×")
}

// nameOf returns the name of a setting, with that of its type if another in the formula has the same.
func (f *Formula) nameOf(s *Setting) string {
	if slices.ContainsFunc(f.factors, func(x factor) bool { return x.setting != s && x.setting.Name() == s.Name() }) {
		return s.longName()
	}
	return s.Name()
}
