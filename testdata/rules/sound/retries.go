package sound

import (
	"context"
	crand "crypto/rand"
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

func JitterFromClock(u string) {
	for i := 0; i < 3 && get(context.TODO(), u) != nil; i++ {
		time.Sleep(time.Second + time.Duration(time.Now().UnixNano()%1e9))
	}
}

func JitterFromBytes(u string) {
	for i := 0; i < 3 && get(context.TODO(), u) != nil; i++ {
		var b [1]byte
		crand.Read(b[:])
		time.Sleep(time.Duration(b[0]) * time.Millisecond)
	}
}

func JitterDrawnOnce(u string) {
	tick := time.NewTicker(time.Second + rand.N(time.Second))
	defer tick.Stop()
	for i := 0; i < 3 && get(context.TODO(), u) != nil; i++ {
		<-tick.C
	}
}

func FirstRetryAtOnce(ctx context.Context, u string) {
	for i := 0; i < 5 && get(ctx, u) != nil; i++ {
		if i > 0 && !rest(ctx) {
			return
		}
	}
}

func JitterByChoice(u string) {
	waits := []time.Duration{time.Second, 2 * time.Second, 3 * time.Second}
	for i := 0; i < 3 && get(context.TODO(), u) != nil; i++ {
		time.Sleep(waits[rand.IntN(len(waits))])
	}
}

func JitterClamped(u string) {
	for i := 0; i < 8 && get(context.TODO(), u) != nil; i++ {
		d := math.Min(math.Exp2(float64(i))*(1+rand.NormFloat64()/10), 30)
		if d < 0.1 {
			d = 0.1
		}
		time.Sleep(time.Duration(d * float64(time.Second)).Round(time.Millisecond))
	}
}

func WaitsInDefer(ctx context.Context, u string) {
	try := func() (err error) {
		defer func() {
			if err != nil {
				rest(ctx)
			}
		}()
		return get(ctx, u)
	}
	for i := 0; i < 3 && try() != nil; i++ {
	}
}

func WaitsOnAfterFunc(ctx context.Context, u string) {
	for i := 0; i < 3 && get(ctx, u) != nil; i++ {
		ready := make(chan struct{})
		time.AfterFunc(rand.N(time.Second), func() { close(ready) })
		select {
		case <-ready:
		case <-ctx.Done():
			return
		}
	}
}

func WaitsToBeWoken(online *sync.Cond, u string) {
	for i := 0; i < 3 && get(context.TODO(), u) != nil; i++ {
		online.Wait()
	}
}

func EndsByExit(u string) {
	for i := 0; get(context.TODO(), u) != nil; i++ {
		if i > 20 {
			log.Fatal("unreachable")
		}
		rest(context.TODO())
	}
}

func die(format string, args ...any) {
	fmt.Fprintf(os.Stderr, format, args...)
	os.Exit(1)
}

func EndsByHelper(u string) {
	for left := 1000; get(context.TODO(), u) != nil; left-- {
		if left == 0 {
			die("no answer from %s", u)
		}
		rest(context.TODO())
	}
}

func EndsByTimeSlept(u string) {
	var slept time.Duration
	for get(context.TODO(), u) != nil && slept < time.Minute {
		d := rand.N(time.Second)
		time.Sleep(d)
		slept += d
	}
}

func EndsByTokens(u string) {
	tokens := make(chan struct{}, 3)
	for get(context.TODO(), u) != nil {
		select {
		case tokens <- struct{}{}:
			rest(context.TODO())
		default:
			return
		}
	}
}

func EndsByTimerFlag(u string) {
	var late atomic.Bool
	time.AfterFunc(time.Minute, func() { late.Store(true) })
	for !late.Load() && get(context.TODO(), u) != nil {
		rest(context.TODO())
	}
}

func EndsByGoroutine(u string) {
	done := make(chan struct{})
	go func() {
		time.Sleep(time.Minute)
		close(done)
	}()
	for get(context.TODO(), u) != nil {
		select {
		case <-done:
			return
		case <-time.After(rand.N(time.Second)):
		}
	}
}

type Syncer struct {
	mu      sync.Mutex
	stopped bool
}

func NewSyncer(u string) *Syncer {
	s := new(Syncer)
	go func() {
		for !s.isStopped() && get(context.TODO(), u) != nil {
			rest(context.TODO())
		}
	}()
	return s
}

func (s *Syncer) isStopped() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stopped
}

func (s *Syncer) Stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopped = true
}

type Service struct{ cancel context.CancelFunc }

func (s *Service) Start(u string) {
	var ctx context.Context
	ctx, s.cancel = context.WithCancel(context.Background())
	go func() {
		for get(ctx, u) != nil && rest(ctx) {
		}
	}()
}

func (s *Service) Stop() { s.cancel() }

func countdown(n int) func() bool {
	return func() bool {
		n--
		return n > 0
	}
}

func EndsByClosure(u string) {
	for more := countdown(4); get(context.TODO(), u) != nil && more(); {
		rest(context.TODO())
	}
}

type depthKey struct{}

func EndsByContextValue(ctx context.Context, u string) error {
	depth, _ := ctx.Value(depthKey{}).(int)
	err := get(ctx, u)
	if err == nil || depth >= 3 {
		return err
	}
	rest(ctx)
	return EndsByContextValue(context.WithValue(ctx, depthKey{}, depth+1), u)
}

func EndsByVariadic(u string, tried ...error) error {
	err := get(context.TODO(), u)
	if err == nil || len(tried) == 2 {
		return err
	}
	rest(context.TODO())
	return EndsByVariadic(u, append(tried, err)...)
}

func StateMachine(ctx context.Context, u string) {
	const (
		sending = iota
		waiting
		finished
	)
	for state, n := sending, 0; state != finished; {
		switch state {
		case sending:
			state = waiting
			if n++; get(ctx, u) == nil || n == 3 {
				state = finished
			}
		case waiting:
			rest(ctx)
			state = sending
		}
	}
}

func AttemptInGoroutine(ctx context.Context, u string) error {
	for {
		result := make(chan error, 1)
		go func() { result <- get(ctx, u) }()
		select {
		case err := <-result:
			if err == nil {
				return nil
			}
			rest(ctx)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func status(ctx context.Context, u string) error {
	resp, err := call(ctx, "GET", u, nil)
	if err == nil && resp.StatusCode != 200 {
		err = fmt.Errorf("client error: status %d", resp.StatusCode)
	}
	return err
}

func ClassifiesByText(ctx context.Context, u string) {
	for range 3 {
		if err := status(ctx, u); err == nil || strings.Contains(err.Error(), "status 4") || !rest(ctx) {
			return
		}
	}
}

func StopsByCancelling(u string) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	for ctx.Err() == nil {
		resp, err := call(ctx, "GET", u, nil)
		if err == nil && resp.StatusCode == 200 {
			return
		}
		if err == nil {
			cancel()
		}
		rest(ctx)
	}
}

func StopsByUsingUpAttempts(ctx context.Context, u string) {
	for left := 3; left > 0; left-- {
		resp, err := call(ctx, "GET", u, nil)
		if err == nil && resp.StatusCode == 200 {
			return
		}
		if err == nil {
			left = 0
		}
		rest(ctx)
	}
}

var errFinal = errors.New("final")

func joined(ctx context.Context, u string) error {
	resp, err := call(ctx, "GET", u, nil)
	if err == nil && resp.StatusCode >= 400 {
		return errors.Join(errFinal, errors.New(resp.Status))
	}
	return err
}

func StopsOnJoinedError(ctx context.Context, u string) {
	for range 3 {
		if err := joined(ctx, u); err == nil || errors.Is(err, errFinal) || !rest(ctx) {
			return
		}
	}
}

type codeError int

func (c codeError) Error() string { return http.StatusText(int(c)) }

func as[E error](err error) (e E, ok bool) {
	ok = errors.As(err, &e)
	return e, ok
}

func coded(ctx context.Context, u string) error {
	resp, err := call(ctx, "GET", u, nil)
	if err == nil && resp.StatusCode != 200 {
		return codeError(resp.StatusCode)
	}
	return err
}

func StopsByGenericAs(ctx context.Context, u string) {
	for range 3 {
		err := coded(ctx, u)
		if _, final := as[codeError](err); err == nil || final || !rest(ctx) {
			return
		}
	}
}

var finalRanges = []struct{ lo, hi int }{{200, 299}, {400, 499}}

func StopsByRangeTable(u string) {
	for range 3 {
		resp, err := client.Get(u)
		if err == nil && slices.ContainsFunc(finalRanges, func(r struct{ lo, hi int }) bool {
			return r.lo <= resp.StatusCode && resp.StatusCode <= r.hi
		}) {
			return
		}
		rest(context.TODO())
	}
}

func BudgetInSeconds(u string) {
	for start := time.Now(); get(context.TODO(), u) != nil && time.Since(start).Seconds() < 60; {
		rest(context.TODO())
	}
}

func BudgetInUnixTime(u string) {
	for end := time.Now().Unix() + 300; get(context.TODO(), u) != nil && time.Now().Unix() < end; {
		rest(context.TODO())
	}
}
