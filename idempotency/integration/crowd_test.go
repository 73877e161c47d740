//go:build linux

package integration

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/retrylint/retrylint/retrykit"
)

const (
	payments = 1000
	accounts = 10 // all of which use the same keys and bodies
	payers   = 32 // at a time
)

// A crowd pays with retrykit, over a network that fails.
type crowd struct {
	t       *testing.T
	addrs   []string
	network *http.Transport

	attempts, lost, hungUp, replays, conflicts atomic.Int32

	mu       sync.Mutex
	receipts map[string]map[string]bool // by payment
	endings  map[string][]int           // the last status that each payer got
}

func (c *crowd) String() string {
	return fmt.Sprintf("%d attempts, %d lost replies, %d hang-ups, %d replays, %d conflicts",
		c.attempts.Load(), c.lost.Load(), c.hungUp.Load(), c.replays.Load(), c.conflicts.Load())
}

// payAll makes all the payments, and every other one twice at once. An event
// comes before the payment of its number, while earlier ones are under way.
func payAll(t *testing.T, addrs []string, events map[int]func()) *crowd {
	c := &crowd{t: t, addrs: addrs, network: &http.Transport{MaxIdleConnsPerHost: payers}, receipts: make(map[string]map[string]bool), endings: make(map[string][]int)}
	defer c.network.CloseIdleConnections()
	var wg sync.WaitGroup
	defer wg.Wait()
	ctx, cancel := context.WithTimeout(t.Context(), 4*time.Minute)
	defer cancel()

	slots := make(chan struct{}, payers)
	for n := 0; n < payments && !t.Failed(); n++ {
		if event := events[n]; event != nil {
			event()
		}
		for twin := range 1 + n%2 {
			slots <- struct{}{}
			wg.Go(func() {
				defer func() { <-slots }()
				random := rand.New(rand.NewPCG(uint64(n), uint64(twin)))
				assert.NoError(t, c.pay(ctx, fmt.Sprint("account", n%accounts), fmt.Sprint("key", n/accounts), random))
			})
		}
	}
	wg.Wait()
	return c
}

func (c *crowd) pay(ctx context.Context, account, key string, random *rand.Rand) error {
	client := &http.Client{Transport: retrykit.NewTransport(line{c, random},
		retrykit.WithAttempts(200), retrykit.WithBackoff(10*time.Millisecond, time.Second), retrykit.WithoutBudget())}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+c.addrs[0]+"/v1/charges", strings.NewReader("$5"))
	if err != nil {
		return err
	}
	req.Header.Set("Account", account)
	req.Header.Set("Idempotency-Key", key)
	resp, err := client.Do(req) //retrylint:ignore retry4xx the line loses replies, whatever their status
	if err != nil {
		return err
	}
	payment := account + "/" + key
	status := c.read(payment, resp)
	if why := retrykit.Why(resp, nil); why != "" && why != retrykit.NotRetryable {
		return fmt.Errorf("%s got no final answer, but %d: %s", payment, status, why)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.endings[payment] = append(c.endings[payment], status)
	return nil
}

// read notes the receipt in a response, which must be for this payment, and returns the status.
func (c *crowd) read(payment string, resp *http.Response) int {
	receipt, err := io.ReadAll(resp.Body)
	if errors.Join(err, resp.Body.Close()) != nil || resp.StatusCode != http.StatusCreated {
		return resp.StatusCode
	}
	assert.True(c.t, strings.HasPrefix(string(receipt), payment+" "), "%s got the receipt %s", payment, receipt)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.receipts[payment] == nil {
		c.receipts[payment] = make(map[string]bool)
	}
	c.receipts[payment][string(receipt)] = true
	return resp.StatusCode
}

// A line takes each attempt of one payer to any of the servers. On one in five
// it hangs up while the server works, and on one in five it loses the reply.
type line struct {
	*crowd
	random *rand.Rand
}

func (l line) RoundTrip(req *http.Request) (*http.Response, error) {
	l.attempts.Add(1)
	req = req.Clone(req.Context())
	req.URL.Host = l.addrs[l.random.IntN(len(l.addrs))]
	switch l.random.IntN(5) {
	case 0:
		ctx, hangUp := context.WithCancel(req.Context())
		defer hangUp()
		trace := &httptrace.ClientTrace{WroteRequest: func(httptrace.WroteRequestInfo) { time.AfterFunc(5*time.Millisecond, hangUp) }}
		if l.discard(req.WithContext(httptrace.WithClientTrace(ctx, trace))) != nil {
			l.hungUp.Add(1)
		}
		return nil, io.ErrUnexpectedEOF
	case 1:
		if l.discard(req) == nil {
			l.lost.Add(1)
		}
		return nil, io.ErrUnexpectedEOF
	}
	return l.send(req)
}

func (l line) discard(req *http.Request) error {
	resp, err := l.send(req)
	if err == nil {
		l.read(req.Header.Get("Account")+"/"+req.Header.Get("Idempotency-Key"), resp)
	}
	return err
}

func (l line) send(req *http.Request) (*http.Response, error) {
	resp, err := l.network.RoundTrip(req)
	switch {
	case err != nil:
	case resp.StatusCode == http.StatusConflict:
		l.conflicts.Add(1)
	case resp.Header.Get("Idempotency-Replay") == "true":
		l.replays.Add(1)
	}
	return resp, err
}
