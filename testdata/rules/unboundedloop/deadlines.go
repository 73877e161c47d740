package unboundedloop

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"os/signal"
	"sync/atomic"
	"time"
)

func contextNeverEnds(u string) {
	ctx := context.Background()
	for fetch(u) != nil { // want "for as long as"
		select {
		case <-ctx.Done():
			return
		case <-time.After(rand.N(time.Second)):
		}
	}
}

func deadlinePerAttempt(u string) {
	for { // want "for as long as"
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		err := fetchContext(ctx, u)
		cancel()
		if err == nil {
			return
		}
		pause()
	}
}

func ContextNeverChecked(ctx context.Context, u string) {
	for fetchContext(ctx, u) != nil { // want "for as long as"
		pause()
	}
}

func timeoutRestartsEachTurn(u string) {
	for fetch(u) != nil { // want "for as long as"
		select {
		case <-time.After(time.Minute):
			return
		case <-time.After(time.Second):
		}
	}
}

func untilDeadline(u string) {
	for end := time.Now().Add(time.Minute); time.Now().Before(end) && fetch(u) != nil; {
		pause()
	}
}

func whileYoung(u string) {
	start := time.Now()
	for fetch(u) != nil && time.Since(start).Seconds() < 30 {
		pause()
	}
}

func untilTimer(u string) {
	giveUp := time.After(time.Minute)
	for fetch(u) != nil {
		select {
		case <-giveUp:
			return
		default:
			pause()
		}
	}
}

func CallersContext(ctx context.Context, u string) {
	for context.Cause(ctx) == nil && fetch(u) != nil {
		pause()
	}
}

func CallersContextSeenInError(ctx context.Context, u string) {
	for {
		err := fetchContext(ctx, u)
		if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
			return
		}
		pause()
	}
}

type Agent struct{ quit chan struct{} }

func (a *Agent) Stop() { close(a.quit) }

func (a *Agent) Register(u string) {
	for fetch(u) != nil {
		select {
		case <-a.quit:
			return
		case <-time.After(rand.N(time.Second)):
		}
	}
}

type Link struct{ closed atomic.Bool }

func (l *Link) Close() { l.closed.Store(true) }

func (l *Link) Open(u string) {
	for !l.closed.Load() && fetch(u) != nil {
		pause()
	}
}

func untilInterrupted(u string) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	for ctx.Err() == nil && fetch(u) != nil {
		pause()
	}
}
