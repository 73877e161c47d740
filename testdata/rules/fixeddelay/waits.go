package fixeddelay

import (
	"context"
	crand "crypto/rand"
	"crypto/tls"
	"database/sql"
	"encoding/json"
	"log"
	"math"
	"math/big"
	mrand "math/rand"
	"math/rand/v2"
	"net"
	"net/rpc"
	"os"
	"strconv"
	"sync"
	"time"
)

func constant(u string) {
	for i := 0; i < 5 && fetch(u) != nil; i++ {
		time.Sleep(time.Second) // want "no jitter"
	}
}

type Config struct {
	Attempts int
	Delay    time.Duration
}

func setting(u string, cfg Config) {
	for range cfg.Attempts {
		if fetch(u) == nil {
			break
		}
		<-time.After(cfg.Delay) // want "no jitter"
	}
}

func exponential(ctx context.Context, db *sql.DB) error {
	for n := 0.0; ; n++ {
		if db.PingContext(ctx) == nil {
			return nil
		}
		t := time.NewTimer(min(time.Duration(math.Pow(2, n))*time.Second, time.Minute))
		select { // want "no jitter"
		case <-t.C:
		case <-ctx.Done():
			t.Stop()
			return ctx.Err()
		}
	}
}

func ticking(c *rpc.Client) (reply int) {
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	for range 10 {
		if err := c.Call("Counter.Get", 0, &reply); err == nil {
			break
		}
		<-tick.C // want "no jitter"
	}
	return reply
}

var schedule = [...]time.Duration{time.Second, 5 * time.Second, time.Minute}

func fromTable(u string) {
	for _, d := range schedule {
		if fetch(u) == nil {
			return
		}
		time.Sleep(d) // want "no jitter"
	}
}

func noWait(addr string) (conn *tls.Conn, err error) {
	for range 3 { // want "no wait"
		if conn, err = tls.Dial("tcp", addr, nil); err == nil {
			break
		}
	}
	return conn, err
}

func jitterOnlyLogged(u string) {
	for d := time.Second; d < time.Minute && fetch(u) != nil; d *= 2 {
		log.Print("retrying in ", d+rand.N(d))
		time.Sleep(d) // want "no jitter"
	}
}

func connect(addr string, n int) net.Conn {
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		return reconnect(addr, n)
	}
	return conn
}

func reconnect(addr string, n int) net.Conn {
	if n >= 5 {
		return nil
	}
	time.Sleep(time.Second << n) // want "no jitter"
	return connect(addr, n+1)
}

func fullJitter(u string) {
	for i := 0; i < 5 && fetch(u) != nil; i++ {
		time.Sleep(time.Duration(mrand.Int63n(int64(time.Second << i))))
	}
}

func cryptoJitter(u string) {
	for i := 0; i < 5 && fetch(u) != nil; i++ {
		ms, err := crand.Int(crand.Reader, big.NewInt(500))
		if err != nil {
			ms = big.NewInt(250)
		}
		time.Sleep(time.Second + time.Duration(ms.Int64())*time.Millisecond)
	}
}

type spreader struct {
	mu  sync.Mutex
	rng *mrand.Rand
}

func (s *spreader) around(d time.Duration) time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	return time.Duration(float64(d) * (0.5 + s.rng.Float64()))
}

func (s *spreader) get(u string) {
	for i := 0; i < 5 && fetch(u) != nil; i++ {
		time.Sleep(min(s.around(time.Second<<i), 30*time.Second))
	}
}

func jitterSleptApart(u string) {
	for i := 0; i < 5 && fetch(u) != nil; i++ {
		time.Sleep(time.Second)
		time.Sleep(rand.N(time.Second))
	}
}

func decorrelated(u string) {
	wait := 100 * time.Millisecond
	for i := 0; i < 5 && fetch(u) != nil; i++ {
		time.Sleep(wait)
		wait += rand.N(2 * wait)
	}
}

func serverSetsWait(u string) {
	for range 5 {
		resp, err := client.Get(u)
		if err != nil || resp.StatusCode != 429 {
			return
		}
		reset, _ := strconv.ParseInt(resp.Header.Get("X-RateLimit-Reset"), 10, 64)
		time.Sleep(time.Until(time.Unix(reset, 0)))
	}
}

func serverSetsWaitInBody(u string) {
	for range 5 {
		resp, err := client.Get(u)
		if err != nil || resp.StatusCode != 429 {
			return
		}
		var limit struct {
			Seconds float64 `json:"retry_after"`
		}
		json.NewDecoder(resp.Body).Decode(&limit)
		time.Sleep(time.Duration(limit.Seconds * float64(time.Second)))
	}
}

func HiddenBackoff(u string, backoff func(int) time.Duration) {
	for i := 0; i < 5 && fetch(u) != nil; i++ {
		time.Sleep(backoff(i))
	}
}

type Limiter interface{ Wait() }

func HiddenWait(u string, l Limiter) {
	for i := 0; i < 5 && fetch(u) != nil; i++ {
		l.Wait()
	}
}

func localOperations(path string) {
	for i := 0; i < 5 && os.Remove(path) != nil; i++ {
		time.Sleep(time.Second)
	}
	for i := 0; i < 5 && fetch("http://127.0.0.1:8080/state") != nil; i++ {
		time.Sleep(time.Second)
	}
	for range 5 {
		if _, err := net.Dial("unix", path); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
}

func loopbackPort(port int) {
	for range 50 {
		if _, err := net.Dial("tcp", net.JoinHostPort("localhost", strconv.Itoa(port))); err == nil {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
}
