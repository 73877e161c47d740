package known

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/retrylint/retrylint/internal/engine"
)

func TestAParcelIsDeliveredOnceAndOnItsOwnPath(t *testing.T) {
	const jobs, results = 1, 2
	job := engine.Text("job")
	var h History
	h.post(parcel{queue: jobs, item: job, putBack: true})
	forked := h

	assert.Nil(t, h.collect(results))
	assert.False(t, h.Redelivered)
	assert.Same(t, job, h.collect(jobs))
	assert.True(t, h.Redelivered)
	assert.Nil(t, h.collect(jobs))
	assert.Same(t, job, forked.collect(jobs))
}

func TestMergedPathsDeliverWhatEitherHasSent(t *testing.T) {
	const results = 1
	var a, b History
	a.post(parcel{queue: results, item: engine.Text("a")})
	b.post(parcel{queue: results, item: engine.Text("b")})
	forked := a

	a.Include(&b)
	assert.Len(t, a.collect(results).Alts(), 2)
	assert.False(t, a.Redelivered, "a result is no item of work")
	assert.Len(t, forked.collect(results).Alts(), 1)
}
