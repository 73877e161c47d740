package sim

import (
	"go/token"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/internal/ir"
)

func TestTrieKeepsEveryVersion(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	versions, keys := []*trie{nil}, []uint64{}
	for i := range 300 {
		keys = append(keys, random.Uint64())
		versions = append(versions, versions[i].put(keys[i], number(float64(i))))
	}
	for size, version := range versions {
		for i, key := range keys {
			if got := version.get(key); i < size {
				require.Equal(t, float64(i), got.num)
			} else {
				require.Nil(t, got)
			}
		}
	}
}

// A verdict on a joined value must hold for each value that went into it.
func TestJoinNeverDecidesAgainstAMember(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		var members []*value
		var all *value
		for range 1 + random.IntN(2*maxAlts) {
			members = append(members, number(float64(random.IntN(12))))
			all = join(all, members[len(members)-1])
		}
		pivot := number(float64(random.IntN(12)))
		for _, member := range members {
			require.GreaterOrEqual(t, all.most(), member.num)
			for _, op := range []token.Token{token.EQL, token.NEQ, token.LSS, token.GEQ} {
				if verdict := compare(op, ir.Int, all, pivot).isSet(); verdict != maybe {
					require.Equal(t, compare(op, ir.Int, member, pivot).isSet(), verdict)
				}
			}
		}
	}
}

func TestAPathRemembersAConditionAndItsOpposite(t *testing.T) {
	m := &Machine{run: new(run)}
	x, ten := newUnknown(7, given), number(10)
	sides := m.fork(new(state), compare(token.LSS, ir.Int, x, ten))
	assert.Equal(t, no, sides[0].decided(compare(token.GEQ, ir.Int, x, ten)))
	assert.Equal(t, yes, sides[1].decided(compare(token.LEQ, ir.Int, ten, x)))
	assert.Equal(t, maybe, sides[0].decided(compare(token.LSS, ir.Int, x, truth)))
}
