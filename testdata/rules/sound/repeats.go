package sound

import (
	"bufio"
	"context"
	crand "crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

type Pool struct {
	hosts []string
	next  atomic.Uint32
}

func (p *Pool) pick() string { return p.hosts[int(p.next.Add(1))%len(p.hosts)] }

func (p *Pool) Dial() (conn net.Conn, err error) {
	for range p.hosts {
		if conn, err = net.Dial("tcp", p.pick()); err == nil {
			break
		}
	}
	return conn, err
}

type Ring struct{ hosts []string }

func (r *Ring) Get(ctx context.Context) (err error) {
	for range len(r.hosts) {
		if err = get(ctx, r.hosts[0]); err == nil {
			return nil
		}
		r.hosts = append(r.hosts[1:], r.hosts[0])
	}
	return err
}

func SwapsHost(req *http.Request, hosts []string) (resp *http.Response, err error) {
	for _, h := range hosts {
		req.URL.Host = h
		if resp, err = client.Do(req); err == nil {
			break
		}
	}
	return resp, err
}

func ThroughEachProxy(clients []*http.Client, u string) (resp *http.Response, err error) {
	for _, c := range clients {
		if resp, err = c.Get(u); err == nil {
			break
		}
	}
	return resp, err
}

type Provider interface {
	Lookup(ctx context.Context, name string) (string, error)
}

func FirstAnswer(ctx context.Context, chain []Provider, name string) string {
	for _, p := range chain {
		if v, err := p.Lookup(ctx, name); err == nil {
			return v
		}
	}
	return ""
}

func FirstThatWorks(ways ...func() error) (err error) {
	for _, way := range ways {
		if err = way(); err == nil {
			break
		}
	}
	return err
}

func HTTPSThenHTTP(ctx context.Context, host string) bool {
	for _, scheme := range []string{"https", "http"} {
		u := url.URL{Scheme: scheme, Host: host}
		if get(ctx, u.String()) == nil {
			return true
		}
	}
	return false
}

func HeadThenGet(ctx context.Context, u string) bool {
	for _, method := range []string{"HEAD", "GET"} {
		if resp, err := call(ctx, method, u, nil); err == nil && resp.StatusCode == 200 {
			return true
		}
	}
	return false
}

func Negotiates(u string, types []string) bool {
	for _, t := range types {
		req, _ := http.NewRequest("GET", u, nil)
		req.Header.Set("Accept", t)
		if resp, err := client.Do(req); err == nil && resp.StatusCode == 200 {
			return true
		}
	}
	return false
}

func SplitsOversizedBatch(ctx context.Context, u string, items []string) error {
	resp, err := call(ctx, "POST", u, strings.NewReader(strings.Join(items, "\n")))
	if err != nil || resp.StatusCode != 400 || len(items) == 1 {
		return err
	}
	half := len(items) / 2
	return errors.Join(SplitsOversizedBatch(ctx, u, items[:half]), SplitsOversizedBatch(ctx, u, items[half:]))
}

func WalksUpDomain(name string) []*net.NS {
	for name != "" {
		if ns, err := net.LookupNS(name); err == nil {
			return ns
		}
		_, name, _ = strings.Cut(name, ".")
	}
	return nil
}

func AsksAgain(ctx context.Context, u string, in *bufio.Reader) {
	for {
		code, err := in.ReadString('\n')
		if err != nil {
			return
		}
		if resp, err := call(ctx, "POST", u, strings.NewReader(code)); err == nil && resp.StatusCode == 200 {
			return
		}
	}
}

func AsksForAddress() net.Conn {
	var addr string
	for {
		fmt.Scanln(&addr)
		if conn, err := net.Dial("tcp", addr); err == nil {
			return conn
		}
	}
}

func Outbox(ctx context.Context, rows *sql.Rows, u string) {
	var payload string
	for rows.Next() {
		if rows.Scan(&payload) != nil {
			return
		}
		if _, err := call(ctx, "POST", u, strings.NewReader(payload)); err != nil {
			continue
		}
		if payload == "last" {
			break
		}
	}
}

func UploadsChunks(ctx context.Context, u string, r io.Reader) error {
	for {
		resp, err := call(ctx, "PATCH", u, io.LimitReader(r, 1<<20))
		if err != nil || resp.StatusCode != 308 {
			return err
		}
	}
}

func MeasuresLatency(ctx context.Context, u string) (best time.Duration) {
	for range 5 {
		start := time.Now()
		if get(ctx, u) != nil {
			continue
		}
		best = max(best, time.Since(start))
	}
	return best
}

func GivesUpAfterThreeMisses(ctx context.Context, u string) {
	for misses := 0; misses < 3; time.Sleep(time.Second) {
		if get(ctx, u) != nil {
			misses++
		} else {
			misses = 0
		}
	}
}

func WaitsForShutdown(addr string) {
	for {
		conn, err := net.Dial("tcp", addr)
		if err != nil {
			return
		}
		conn.Close()
		time.Sleep(time.Second)
	}
}

func LongPoll(ctx context.Context, u string, handle func(io.Reader) error) error {
	for ctx.Err() == nil {
		resp, err := call(ctx, "GET", u, nil)
		if err != nil {
			time.Sleep(time.Second)
			continue
		}
		if err := handle(resp.Body); err != nil {
			return err
		}
	}
	return nil
}

func Subscribes(addr string, lines chan<- string, quit <-chan struct{}) {
	for {
		conn, err := net.Dial("tcp", addr)
		if err != nil {
			time.Sleep(time.Second)
			continue
		}
		for sc := bufio.NewScanner(conn); sc.Scan(); {
			select {
			case lines <- sc.Text():
			case <-quit:
				return
			}
		}
	}
}

func converse(addr string) error {
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		return err
	}
	defer conn.Close()
	for buf := make([]byte, 512); ; {
		if _, err := conn.Read(buf); err != nil {
			return err
		}
	}
}

func Supervises(addr string) {
	for {
		if err := converse(addr); err != nil {
			time.Sleep(time.Second)
			continue
		}
		return
	}
}

func DeviceFlow(ctx context.Context, u string, interval time.Duration) (string, error) {
	for {
		resp, err := call(ctx, "POST", u, nil)
		if err != nil {
			return "", err
		}
		var reply struct{ Error, Token string }
		json.NewDecoder(resp.Body).Decode(&reply)
		if resp.StatusCode == 200 {
			return reply.Token, nil
		}
		if reply.Error != "authorization_pending" {
			return "", errors.New(reply.Error)
		}
		time.Sleep(interval)
	}
}

func WaitsForRow(db *sql.DB, id int) (state string, err error) {
	for {
		if err = db.QueryRow("select state from jobs where id = ?", id).Scan(&state); err != nil || state != "queued" {
			return state, err
		}
		time.Sleep(time.Second)
	}
}

func FindsFreePort() net.Listener {
	for {
		if l, err := net.Listen("tcp", fmt.Sprint(":", 20000+rand.IntN(9999))); err == nil {
			return l
		}
	}
}

func ClaimsFreeName(ctx context.Context, base string) (string, error) {
	for {
		name := crand.Text()
		resp, err := call(ctx, "PUT", base+"/"+name, nil)
		if err != nil || resp.StatusCode != http.StatusConflict {
			return name, err
		}
	}
}

func RunsLocalCommand() {
	for exec.Command("sync").Run() != nil {
		time.Sleep(time.Second)
	}
}

func WritesAll(w io.Writer, p []byte) error {
	for len(p) > 0 {
		n, err := w.Write(p)
		if err != nil && !errors.Is(err, syscall.EAGAIN) {
			return err
		}
		p = p[n:]
	}
	return nil
}

func ReadsNextPacket(c net.PacketConn, p []byte) int {
	for {
		c.SetReadDeadline(time.Now().Add(time.Second))
		n, _, err := c.ReadFrom(p)
		if os.IsTimeout(err) {
			continue
		}
		return n
	}
}

func CreatesParentThenTriesOnce(ctx context.Context, base string, created bool) error {
	resp, err := call(ctx, "POST", base+"/docs", nil)
	if err != nil || resp.StatusCode != 404 || created {
		return err
	}
	if _, err := call(ctx, "PUT", base, nil); err != nil {
		return err
	}
	return CreatesParentThenTriesOnce(ctx, base, true)
}

func Pages(ctx context.Context, u string) iter.Seq2[*http.Response, error] {
	return func(yield func(*http.Response, error) bool) {
		for u != "" {
			resp, err := call(ctx, "GET", u, nil)
			if !yield(resp, err) || err != nil {
				return
			}
			u = resp.Header.Get("Next")
		}
	}
}
