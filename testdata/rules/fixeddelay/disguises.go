package fixeddelay

import (
	"context"
	"math/rand/v2"
	"net/http"
	"time"
)

func contextAsTimer(u string) {
	for i := 0; i < 3 && fetch(u) != nil; i++ {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		<-ctx.Done() // want "no jitter"
		cancel()
	}
}

func jitterCutToZero(u string) {
	for i := 0; i < 3 && fetch(u) != nil; i++ {
		time.Sleep(time.Second + time.Duration(rand.Float64())*time.Second) // want "no jitter"
	}
}

var sharedWait = time.Second

func waitedOut(err error) bool {
	if err == nil {
		return false
	}
	time.Sleep(sharedWait)
	sharedWait = min(2*sharedWait, time.Minute)
	return true
}

func waitInAPackageVariable(u string) {
	for i := 0; i < 9 && waitedOut(fetch(u)); i++ { // want "no jitter"
	}
}

// The timer limits the attempt, and is no wait between attempts.
func fetchWithin(limit time.Duration, u string) error {
	done := make(chan error, 1)
	go func() { done <- fetch(u) }()
	select {
	case err := <-done:
		return err
	case <-time.After(limit):
		return context.DeadlineExceeded
	}
}

func timerIsALimit(u string) {
	for i := 0; i < 3 && fetchWithin(time.Second, u) != nil; i++ { // want "no wait"
	}
}

func failureSkipsThePollsWait(u string) {
	for failures := 0; failures < 3; { // want "no wait"
		resp, err := client.Get(u)
		if err != nil {
			failures++
			continue
		}
		if resp.Header.Get("X-State") == "done" {
			return
		}
		time.Sleep(time.Second)
	}
}

type draft struct{ req *http.Request }

func optionsMayReplaceTheRequest(u string, options ...func(*draft)) {
	for range 3 {
		d := new(draft)
		d.req, _ = http.NewRequest(http.MethodGet, u, nil)
		for _, option := range options {
			option(d)
		}
		if _, err := client.Do(d.req); err == nil {
			return
		}
		time.Sleep(time.Second) // want "no jitter"
	}
}

// No caller picks the default, so it is one fault.
type Pacer struct{ Wait func() time.Duration }

func NewPacer() *Pacer { return &Pacer{Wait: func() time.Duration { return time.Second }} }

func (p *Pacer) Fetch(u string) {
	for i := 0; i < 3 && fetch(u) != nil; i++ {
		time.Sleep(p.Wait()) // want "no jitter"
	}
}

func pacedOrders(base string) { NewPacer().Fetch(base + "/orders") }
func pacedUsers(base string)  { NewPacer().Fetch(base + "/users") }
