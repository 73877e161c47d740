package idempotency

import (
	"container/heap"
	"context"
	"encoding/binary"
	"fmt"
	"hash/maphash"
	"sync"
	"time"
)

// NewMemoryStore returns a [Store] for one process, which forgets all when that
// ends. Once its records fill maxBytes it refuses new keys until some expire: it
// never evicts one, and has room for the result of any run that it has admitted.
func NewMemoryStore(maxBytes int) Store {
	return &memoryStore{maxBytes: maxBytes, seed: maphash.MakeSeed(), entries: make(map[[32]byte]*entry)}
}

type memoryStore struct {
	maxBytes int
	seed     maphash.Seed

	mu       sync.Mutex
	bytes    int
	entries  map[[32]byte]*entry
	byExpiry expiryHeap
}

type entry struct {
	Record
	id       [32]byte
	leaseEnd time.Time
	expiry   time.Time
	index    int // in byExpiry
}

// entryBytes is about what an entry takes, with its places in the map and the heap.
const entryBytes = 256

// idOf mixes the service into the ID. A map whose keys had its name would cost more to hash and to collect.
func (s *memoryStore) idOf(c Claim) [32]byte {
	id := c.ID
	binary.BigEndian.PutUint64(id[:], binary.BigEndian.Uint64(id[:])^maphash.String(s.seed, c.Service))
	return id
}

func (s *memoryStore) Claim(_ context.Context, c Claim) (Record, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.expire()
	id := s.idOf(c)
	e := s.entries[id]
	switch {
	case e == nil && s.bytes+entryBytes > s.maxBytes:
		return Record{}, fmt.Errorf("the memory store is full, with %d keys in %d bytes", len(s.entries), s.bytes)
	case e == nil:
		e = &entry{id: id, Record: Record{Format: c.Format, Fingerprint: c.Fingerprint, Token: c.Token, State: c.State}}
		e.leaseEnd, e.expiry = now.Add(c.Lease), now.Add(c.Lease).Add(c.TTL)
		s.entries[id] = e
		s.bytes += entryBytes
		heap.Push(&s.byExpiry, e)
	case e.lapsed(now) && e.yieldsTo(c):
		e.Token, e.State, e.TookOver = c.Token, c.State, true
		s.extend(e, now.Add(c.Lease), c.TTL)
	}
	record := e.Record
	record.Lapsed = e.lapsed(now)
	return record, nil
}

func (s *memoryStore) Renew(_ context.Context, c Claim) error {
	return s.update(c, func(e *entry, now time.Time) {
		e.State = max(e.State, c.State)
		s.extend(e, now.Add(c.Lease), c.TTL)
	})
}

func (s *memoryStore) Save(_ context.Context, c Claim, result []byte) error {
	return s.update(c, func(e *entry, now time.Time) {
		e.Result, e.State = result, c.State
		s.bytes += cap(result)
		s.extend(e, now, c.TTL)
	})
}

func (s *memoryStore) Release(_ context.Context, c Claim) error {
	// If c is not the owner, there is nothing to release.
	_ = s.update(c, func(e *entry, now time.Time) {
		if e.TookOver {
			e.leaseEnd, e.State = now, StateRerunnable
		} else {
			s.remove(e)
		}
	})
	return nil
}

func (s *memoryStore) Settle(_ context.Context, c Claim, result []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.expire()
	e := s.entries[s.idOf(c)]
	if e == nil {
		return ErrNothingToSettle
	}
	inDoubt := e.lapsed(now) || e.Result != nil && e.State == StateUnknown
	if !inDoubt && e.Token != c.Token {
		return ErrNothingToSettle
	}
	s.bytes += cap(result) - cap(e.Result)
	e.Token, e.State, e.Result = c.Token, c.State, result
	s.extend(e, now, c.TTL)
	return nil
}

// update changes the entry that c owns, unless it has a result.
func (s *memoryStore) update(c Claim, change func(e *entry, now time.Time)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.expire()
	e := s.entries[s.idOf(c)]
	if e == nil || e.Token != c.Token {
		return ErrLeaseLost
	}
	if e.Result == nil {
		change(e, now)
	}
	return nil
}

// expire removes the entries whose time is over, and returns the time.
func (s *memoryStore) expire() time.Time {
	now := time.Now()
	for len(s.byExpiry) > 0 && !now.Before(s.byExpiry[0].expiry) {
		s.remove(s.byExpiry[0])
	}
	return now
}

func (s *memoryStore) extend(e *entry, leaseEnd time.Time, ttl time.Duration) {
	e.leaseEnd, e.expiry = leaseEnd, leaseEnd.Add(ttl)
	heap.Fix(&s.byExpiry, e.index)
}

func (s *memoryStore) remove(e *entry) {
	delete(s.entries, e.id)
	s.bytes -= entryBytes + cap(e.Result)
	heap.Remove(&s.byExpiry, e.index)
}

func (e *entry) lapsed(now time.Time) bool {
	return e.Result == nil && !now.Before(e.leaseEnd)
}

// yieldsTo reports whether c may take the entry over, once that has lapsed.
func (e *entry) yieldsTo(c Claim) bool {
	alike := e.Format == c.Format && e.Fingerprint == c.Fingerprint
	return alike && e.Token != c.Token && max(e.State, c.State) == StateRerunnable
}

// An expiryHeap has the entry that expires first on top.
type expiryHeap []*entry

func (h expiryHeap) Len() int           { return len(h) }
func (h expiryHeap) Less(i, j int) bool { return h[i].expiry.Before(h[j].expiry) }

func (h expiryHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].index, h[j].index = i, j
}

func (h *expiryHeap) Push(x any) {
	e := x.(*entry)
	e.index = len(*h)
	*h = append(*h, e)
}

func (h *expiryHeap) Pop() any {
	last := len(*h) - 1
	e := (*h)[last]
	(*h)[last] = nil
	*h = (*h)[:last]
	return e
}
