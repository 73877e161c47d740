package retry

import (
	"math"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known"
)

// Code often tells several failures apart, and then treats them alike:
//
//	case 500, 502, 503, 504:
//		return true
//
// Each needs a first turn to show that. If the turn takes the same course as that of an
// earlier failure, the later turns would too, and the earlier trial answers for both.

// A course is what a trial's first turn did, apart from the tests that only sort the reply.
type course struct {
	steps map[uint64]bool    // the blocks that it entered, and the other branches that it took
	tests map[*ir.Instr]bool // those that sorted the reply
	flags uint64             // the results of such tests that were kept in variables, and not branched on at once
	over  bool               // the first turn is
	id    uint64             // of all that, once it is

	// sortsLater says that a later turn has made a test of the reply that the first did not.
	sortsLater bool
}

func newCourse() *course { return &course{steps: map[uint64]bool{}, tests: map[*ir.Instr]bool{}} }

// Enter implements [engine.Observer]. A block that ends in a branch counts by that branch.
func (t *trial) Enter(fr *engine.Frame, block int) {
	if c := t.course; !c.over && len(fr.Blocks[block].Succs) < 2 {
		c.steps[engine.Hash(engine.HashText(0, fr.Name), uint64(block))] = true
	}
}

// sorts reports whether an instruction compares something that the outcome decides, or looks it up.
func sorts(fr *engine.Frame, in *ir.Instr, st *engine.State) bool {
	if in.Op != ir.Binary && in.Op != ir.Lookup {
		return false
	}
	decided := func(v *engine.Value) bool { return v.Kind == engine.Constant && v.Has(engine.Reply) }
	return decided(fr.Operand(st, in.Args[0])) || decided(fr.Operand(st, in.Args[1]))
}

// noteValue records the result of an instruction that does not fork the path.
func (c *course) noteValue(fr *engine.Frame, in *ir.Instr, st *engine.State, result *engine.Value) {
	if !sorts(fr, in, st) {
		return
	}
	if c.over {
		c.sortsLater = c.sortsLater || !c.tests[in]
		return
	}
	c.tests[in] = true
	c.flags += flagOf(in, result)
}

func flagOf(in *ir.Instr, result *engine.Value) uint64 {
	id := engine.Hash(uint64(in.Dst), result.ID)
	for _, part := range result.Parts {
		id = engine.Hash(id, part.ID)
	}
	return id
}

// noteBranch records the sides that an if statement takes.
func (c *course) noteBranch(fr *engine.Frame, cond *ir.Instr, sides [2]*engine.State) {
	for side, st := range sides {
		switch {
		case st == nil || c.over:
		case sorts(fr, cond, st) && sides[1-side] == nil:
			c.flags -= flagOf(cond, fr.Operand(st, cond.Dst))
		default:
			c.steps[engine.Hash(engine.HashText(uint64(side)+1, fr.Name), uint64(cond.Dst))] = true
		}
	}
}

// end closes the course, given the paths that come back from the first turn.
func (c *course) end(again []*engine.State) {
	c.over, c.id = true, c.flags
	for step := range c.steps {
		c.id += step
	}
	var worlds, usual uint64
	for _, st := range again {
		s := storyOf(st)
		worlds, usual = worlds|s.worlds, usual|s.usual
		c.id += engine.Hash(0, uint64(s.sent)) // a library may have sent the request several times
		for _, w := range s.Waits {
			c.id += engine.Hash(w.Site.ID(), math.Float64bits(w.Most))
		}
	}
	c.id = engine.Hash(engine.Hash(c.id, engine.Boolean(worlds == everyWorld).ID), engine.Boolean(usual == everyWorld).ID)
	c.steps = nil
}

// twin returns the finished trial of another failure whose first turn went as this one's has, or nil.
func (t *trial) twin() *Trial {
	if t.Outcome.Class == known.Success || t.Outcome == known.Truncated || t.Outcome == known.ErrorInBody {
		return nil
	}
	for _, o := range t.Op.Transport.Failures {
		earlier := t.Trials[o]
		if earlier == nil || !earlier.course.over || earlier.course.id != t.course.id || earlier.course.sortsLater || earlier.Outcome == known.Truncated {
			continue
		}
		seen := &t.stage.Attention
		sameSort := (earlier.Outcome.Status == 0) == (t.Outcome.Status == 0) && earlier.Singled == seen.Singled && earlier.Listed == seen.Listed
		// The wait that a server asks for may come at the start of the next turn.
		sameHint := !earlier.GetsHint && !seen.GetsHint || earlier.Outcome.Hint == t.Outcome.Hint
		if sameSort && sameHint && earlier.Duplicate == seen.Duplicate {
			return earlier
		}
	}
	return nil
}
