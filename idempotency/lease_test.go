package idempotency_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retrylint/retrylint/idempotency"
)

// slow takes a while whatever its context says, and then acts as next.
func slow(d time.Duration, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(d)
		next(w, r)
	}
}

var unavailable = answer(http.StatusServiceUnavailable)

// crash sends a request whose handler makes the declarations and then loses the
// store for good. It returns a service with the same store and settings.
func crash(t *testing.T, config idempotency.Config, next http.HandlerFunc, declarations ...func(context.Context)) *service {
	config.Store = idempotency.NewMemoryStore(1 << 20)
	var doomed *service
	doomed = newService(t, config, saying(func(w http.ResponseWriter, r *http.Request) {
		doomed.store.fail(down, "Renew", "Save", "Release")
		created(w, r)
	}, declarations...))
	doomed.post() // which tries to save for ten seconds
	return newService(t, config, next)
}

func TestDuplicate(t *testing.T) {
	bubble(t, "waits and is replayed", func(t *testing.T) {
		s := newService(t, idempotency.Config{}, slow(4900*time.Millisecond, created))
		first := s.begin()
		wantReplay(t, s.post(), 201, "$5")
		wantFresh(t, <-first, 201, "$5")
	})
	bubble(t, "gets 409 after five seconds", func(t *testing.T) {
		s := newService(t, idempotency.Config{}, slow(6*time.Second, created))
		first, began := s.begin(), time.Now()
		wantProblem(t, s.post(), 409)
		equal(t, "wait", time.Since(began), 5*time.Second)
		<-first
	})
	bubble(t, "need not wait", func(t *testing.T) {
		s := newService(t, idempotency.Config{Wait: -1}, slow(time.Nanosecond, created))
		first := s.begin()
		wantProblem(t, s.post(), 409)
		<-first
	})
	bubble(t, "stops waiting when it hangs up", func(t *testing.T) {
		s := newService(t, idempotency.Config{}, slow(2*time.Second, created))
		first := s.begin()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		wantProblem(t, send(s, request("k", "$5").WithContext(ctx)), 409)
		<-first
	})
	bubble(t, "runs if the first fails", func(t *testing.T) {
		s := newService(t, idempotency.Config{}, inTurn(slow(time.Second, unavailable), tellTakeover))
		s.begin()
		wantFresh(t, s.post(), 200, "false")
	})
	bubble(t, "with another body gets 422 at once", func(t *testing.T) {
		s := newService(t, idempotency.Config{}, slow(time.Second, created))
		first, began := s.begin(), time.Now()
		wantProblem(t, send(s, request("k", "$6")), 422)
		equal(t, "wait", time.Since(began), 0)
		<-first
	})
}

func TestHandlerSurvivesAHangUp(t *testing.T) {
	type name struct{}
	ctx, hangUp := context.WithCancel(context.WithValue(t.Context(), name{}, "ann"))
	s := newService(t, idempotency.Config{}, func(w http.ResponseWriter, r *http.Request) {
		hangUp()
		_, _ = fmt.Fprint(w, r.Context().Value(name{}), " ", r.Context().Err(), " ", context.Cause(r.Context()))
	})
	send(s, request("k", "$5").WithContext(ctx))
	wantReplay(t, s.post(), 200, "ann <nil> <nil>")
}

func TestLeaseIsRenewedWhileTheHandlerLives(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newService(t, idempotency.Config{}, slow(time.Hour, created)) // far past its timeout
		first := s.begin()
		for range 30 {
			time.Sleep(100 * time.Second)
			wantProblem(t, s.post(), 409)
		}
		wantFresh(t, <-first, 201, "$5")
		wantReplay(t, s.post(), 201, "$5")
	})
}

func TestLeaseOutlastsAShortOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newService(t, idempotency.Config{}, slow(time.Minute, func(w http.ResponseWriter, r *http.Request) {
			_, _ = fmt.Fprint(w, r.Context().Err())
		}))
		s.store.fail(down, "Renew")
		first := s.begin()
		time.Sleep(26 * time.Second)
		s.store.mend()
		wantFresh(t, <-first, 200, "<nil>")
		s.wantReport(t, `renewing key "k"`)
	})
}

func TestLosingTheLeaseCancelsTheHandler(t *testing.T) {
	for name, test := range map[string]struct {
		renew fault
		after time.Duration
	}{
		"down":  {down, 30 * time.Second},
		"taken": {func(context.Context, func() error) error { return idempotency.ErrLeaseLost }, 10 * time.Second},
		"deaf to its context": {func(context.Context, func() error) error {
			time.Sleep(time.Minute)
			return errDown
		}, 30 * time.Second},
	} {
		bubble(t, name, func(t *testing.T) {
			began := time.Now()
			s := newService(t, idempotency.Config{}, func(w http.ResponseWriter, r *http.Request) {
				<-r.Context().Done()
				wantErr(t, context.Cause(r.Context()), idempotency.ErrLeaseLost)
				equal(t, "canceled after", time.Since(began), test.after)
				time.Sleep(41 * time.Second) // until no renewal is under way, which a fake clock cannot wait out
				created(w, r)
			})
			s.store.fail(func(ctx context.Context, call func() error) error {
				if time.Since(began) > 30*time.Second {
					return errDown
				}
				return test.renew(ctx, call)
			}, "Renew")
			s.post()
			s.wantReport(t, "renewing")
		})
	}
}

func TestCommittedCancelsARunThatHasLostItsKey(t *testing.T) {
	s := newService(t, idempotency.Config{Rerunnable: true}, func(w http.ResponseWriter, r *http.Request) {
		idempotency.Committed(r.Context())
		wantErr(t, context.Cause(r.Context()), idempotency.ErrLeaseLost)
		unavailable(w, r)
	})
	s.store.fail(func(context.Context, func() error) error { return idempotency.ErrLeaseLost }, "Renew")
	s.post()
	s.wantRuns(t, 1)
}

func TestStaleRunCannotTouchItsSuccessor(t *testing.T) {
	for name, stale := range map[string]http.HandlerFunc{"save": created, "release": unavailable} {
		bubble(t, name, func(t *testing.T) {
			s := newService(t, idempotency.Config{Rerunnable: true}, inTurn(slow(40*time.Second, stale), slow(20*time.Second, tellTakeover)))
			s.store.fail(down, "Renew")
			first := s.begin()
			time.Sleep(32 * time.Second)
			second := s.begin()
			s.store.mend()
			<-first
			wantProblem(t, s.post(), 409)
			wantFresh(t, <-second, 200, "true")
			wantReplay(t, s.post(), 200, "true")
			s.wantReport(t, idempotency.ErrLeaseLost.Error())
		})
	}
}

func TestTimeoutIsNoOutcome(t *testing.T) {
	// Each of these is how some handler reacts to the end of its context.
	for _, status := range []int{0, 400, 499, 500, 503} {
		for _, timeout := range []time.Duration{time.Second, time.Minute} {
			bubble(t, fmt.Sprint(status, " after ", timeout), func(t *testing.T) {
				s := newService(t, idempotency.Config{Timeout: timeout}, inTurn(func(w http.ResponseWriter, r *http.Request) {
					began := time.Now()
					deadline, _ := r.Context().Deadline()
					<-r.Context().Done()
					wantErr(t, r.Context().Err(), context.DeadlineExceeded)
					equal(t, "deadline and end", [2]time.Duration{deadline.Sub(began), time.Since(began)}, [2]time.Duration{timeout, timeout})
					if status != 0 {
						w.WriteHeader(status)
					}
				}, tellTakeover))
				if w := s.post(); status == 0 {
					wantProblem(t, w, 500)
				} else {
					wantFresh(t, w, status, "")
				}
				wantFinal(t, s.post(), "unknown")
				equal(t, "reports of the run and its repeat", len(s.unknowns()), 2)
			})
		}
	}
}

func TestFailureAtTheDeadlineDoesNotFreeTheKey(t *testing.T) {
	for range 20 { // the handler may wake before its context ends, or after
		synctest.Test(t, func(t *testing.T) {
			s := newService(t, idempotency.Config{}, inTurn(slow(5*time.Minute, unavailable), tellTakeover))
			s.post()
			wantFinal(t, s.post(), "unknown")
		})
	}
}

func TestTimeoutHandlerInside(t *testing.T) {
	limited := func(h http.HandlerFunc) http.HandlerFunc {
		return http.TimeoutHandler(h, time.Second, "too slow").ServeHTTP
	}
	bubble(t, "does not free the key of work that goes on", func(t *testing.T) {
		s := newService(t, idempotency.Config{}, limited(slow(time.Minute, created)))
		wantFresh(t, s.post(), 503, "too slow")
		wantFinal(t, s.post(), "unknown")
		time.Sleep(time.Minute)
	})
	bubble(t, "passes on a refusal that came in time", func(t *testing.T) {
		s := newService(t, idempotency.Config{}, limited(inTurn(unavailable, created)))
		wantFresh(t, s.post(), 503, "")
		wantFresh(t, s.post(), 201, "$5")
	})
}

func TestCrash(t *testing.T) {
	bubble(t, "ends the key as unknown", func(t *testing.T) {
		s := crash(t, idempotency.Config{}, created)
		wantProblem(t, s.post(), 409)
		time.Sleep(23 * time.Hour)
		wantProblem(t, send(s, request("k", "$6")), 422)
		wantFinal(t, s.post(), "unknown")
		s.wantRuns(t, 0)
		unknown := s.unknowns()[0]
		wantErr(t, unknown, idempotency.ErrAbandoned)
		equal(t, "scope and key", unknown.Scope+" "+unknown.Key, "ann k")
		equal(t, "the log has the scope", strings.Contains(unknown.Error(), "ann"), false)
	})
	bubble(t, "of a rerunnable guard is taken over after the lease", func(t *testing.T) {
		s := crash(t, idempotency.Config{Rerunnable: true}, tellTakeover)
		wantProblem(t, s.post(), 409)
		time.Sleep(time.Minute)
		wantFresh(t, s.post(), 200, "true")
	})
	bubble(t, "after Rerunnable is not forgotten when the takeover does nothing", func(t *testing.T) {
		s := crash(t, idempotency.Config{}, inTurn(unavailable, tellTakeover), idempotency.Rerunnable)
		time.Sleep(time.Minute)
		wantFresh(t, s.post(), 503, "")
		wantFresh(t, s.post(), 200, "true")
	})
	bubble(t, "after Committed is never taken over", func(t *testing.T) {
		s := crash(t, idempotency.Config{Rerunnable: true}, created, idempotency.Committed, idempotency.Rerunnable)
		time.Sleep(time.Minute)
		wantFinal(t, s.post(), "applied")
		s.wantRuns(t, 0)
	})
}

func TestTTLCountsFromCompletion(t *testing.T) {
	for ttl, config := range map[time.Duration]idempotency.Config{24 * time.Hour: {}, time.Second: {TTL: time.Second, AllowShortTTL: true}} {
		bubble(t, ttl.String(), func(t *testing.T) {
			s := newService(t, config, slow(time.Minute, tellTakeover))
			s.post()
			time.Sleep(ttl - time.Nanosecond)
			wantReplay(t, s.post(), 200, "false")
			time.Sleep(time.Nanosecond)
			wantFresh(t, s.post(), 200, "false")
		})
	}
}
