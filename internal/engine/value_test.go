package engine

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
		versions = append(versions, versions[i].put(keys[i], Number(float64(i))))
	}
	for size, version := range versions {
		for i, key := range keys {
			if got := version.get(key); i < size {
				require.Equal(t, float64(i), got.Num)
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
		var members []*Value
		var all *Value
		for range 1 + random.IntN(2*maxAlts) {
			members = append(members, Number(float64(random.IntN(12))))
			all = Join(all, members[len(members)-1])
		}
		pivot := Number(float64(random.IntN(12)))
		for _, member := range members {
			require.GreaterOrEqual(t, all.Most(), member.Num)
			for _, op := range []token.Token{token.EQL, token.NEQ, token.LSS, token.GEQ} {
				if verdict := Compare(op, ir.Int, all, pivot).IsSet(); verdict != Maybe {
					require.Equal(t, Compare(op, ir.Int, member, pivot).IsSet(), verdict)
				}
			}
		}
	}
}

func TestAPathRemembersAConditionAndItsOpposite(t *testing.T) {
	m := New(nil, nil)
	x, ten := NewUnknown(7, Given), Number(10)
	sides := m.Fork(new(State), Compare(token.LSS, ir.Int, x, ten))
	assert.Equal(t, No, sides[0].Decided(Compare(token.GEQ, ir.Int, x, ten)))
	assert.Equal(t, Yes, sides[1].Decided(Compare(token.LEQ, ir.Int, ten, x)))
	assert.Equal(t, Maybe, sides[0].Decided(Compare(token.LSS, ir.Int, x, True)))
}
