package sound

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"log"
	"math"
	"math/rand/v2"
	"net"
	"net/http"
	"net/smtp"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"
)

func Hammers(ctx context.Context, u string, want int) {
	for ok := 0; ok < want && ctx.Err() == nil; {
		if get(ctx, u) == nil {
			ok++
		}
	}
}

func RenewsLease(ctx context.Context, u string, ttl time.Duration) error {
	renewed := time.Now()
	for {
		if _, err := call(ctx, "POST", u, nil); err == nil {
			renewed = time.Now()
		} else if time.Since(renewed) > ttl {
			return err
		}
		time.Sleep(ttl / 3)
	}
}

func Flushes(ctx context.Context, u string, lines <-chan string) {
	var pending []string
	for line := range lines {
		pending = append(pending, line)
		if _, err := call(ctx, "POST", u, strings.NewReader(strings.Join(pending, "\n"))); err != nil {
			continue
		}
		pending = nil
	}
}

func Crawls(ctx context.Context, u string, seen map[string]bool, links func(io.Reader) []string) {
	if seen[u] {
		return
	}
	seen[u] = true
	resp, err := call(ctx, "GET", u, nil)
	if err != nil {
		return
	}
	for _, next := range links(resp.Body) {
		Crawls(ctx, next, seen, links)
	}
}

func RacesMirrors(ctx context.Context, mirrors []string) (err error) {
	results := make(chan error, len(mirrors))
	for _, m := range mirrors {
		go func() { results <- get(ctx, m) }()
	}
	for range mirrors {
		if err = <-results; err == nil {
			break
		}
	}
	return err
}

func TriesEachMailHost(domain, from string, to []string, msg []byte) error {
	hosts, err := net.LookupMX(domain)
	for _, mx := range hosts {
		if err = smtp.SendMail(mx.Host+":25", nil, from, to, msg); err == nil {
			break
		}
	}
	return err
}

func TriesEachReplica(ctx context.Context, replicas map[string]*sql.DB) *sql.DB {
	for _, db := range replicas {
		if db.PingContext(ctx) == nil {
			return db
		}
	}
	return nil
}

type node struct {
	addr string
	next *node
}

func (n *node) Dial() (net.Conn, error) {
	conn, err := net.Dial("tcp", n.addr)
	if err != nil && n.next != nil {
		return n.next.Dial()
	}
	return conn, err
}

func ProbesPorts(host string) int {
	addr := &net.TCPAddr{IP: net.ParseIP(host)}
	for addr.Port = 8000; addr.Port < 8010; addr.Port++ {
		if _, err := net.DialTCP("tcp", nil, addr); err == nil {
			return addr.Port
		}
	}
	return 0
}

func IPv6ThenIPv4(ctx context.Context, addr string) (conn net.Conn, err error) {
	var d net.Dialer
	for _, network := range []string{"tcp6", "tcp4"} {
		if conn, err = d.DialContext(ctx, network, addr); err == nil {
			break
		}
	}
	return conn, err
}

func TriesEachCredential(u string, passwords []string) bool {
	req, _ := http.NewRequest("GET", u, nil)
	for _, p := range passwords {
		req.SetBasicAuth("admin", p)
		if resp, err := client.Do(req); err == nil && resp.StatusCode == 200 {
			return true
		}
	}
	return false
}

func StepsDownVersions(ctx context.Context, base string) int {
	v := 5
	for ; v > 0; v-- {
		if resp, err := call(ctx, "GET", fmt.Sprintf("%s/v%d/", base, v), nil); err == nil && resp.StatusCode != 404 {
			break
		}
	}
	return v
}

func FollowsLeaderHint(ctx context.Context, u string) error {
	for range 3 {
		resp, err := call(ctx, "POST", u, nil)
		if err != nil || resp.StatusCode != http.StatusMisdirectedRequest {
			return err
		}
		leader, err := resp.Location()
		if err != nil {
			return err
		}
		u = leader.String()
	}
	return errors.New("no leader")
}

func PostsEachDocument(ctx context.Context, u string, r io.Reader) error {
	dec := json.NewDecoder(r)
	var doc json.RawMessage
	for {
		if err := dec.Decode(&doc); err != nil {
			return err
		}
		resp, err := call(ctx, "POST", u, bytes.NewReader(doc))
		if err != nil {
			continue
		}
		if resp.StatusCode == http.StatusGone {
			return nil
		}
	}
}

func PullsCandidates(ctx context.Context, candidates iter.Seq[string]) string {
	next, stop := iter.Pull(candidates)
	defer stop()
	for {
		if u, ok := next(); !ok || get(ctx, u) == nil {
			return u
		}
	}
}

func AnswersChallenge(u string, answer func(string) string) (*http.Response, error) {
	req, _ := http.NewRequest("POST", u, nil)
	for {
		resp, err := client.Do(req)
		if err != nil || resp.StatusCode != 401 || req.Header.Get("Authorization") != "" {
			return resp, err
		}
		req.Header.Set("Authorization", "Digest "+answer(resp.Header.Get("WWW-Authenticate")))
	}
}

func CountsInHeader(req *http.Request) error {
	n, _ := strconv.Atoi(req.Header.Get("X-Attempt"))
	_, err := client.Do(req)
	if err == nil || n >= 3 || req.Body != nil || !rest(req.Context()) {
		return err
	}
	req.Header.Set("X-Attempt", strconv.Itoa(n+1))
	return CountsInHeader(req)
}

func must(ok bool) {
	if !ok {
		panic("out of attempts")
	}
}

func EndsByPanic(ctx context.Context, u string) {
	for n := 0; get(ctx, u) != nil; n++ {
		must(n < 500)
		rest(ctx)
	}
}

func WarnsAfterASecond(u string) {
	start := time.Now()
	for i := 0; i < 5 && get(context.TODO(), u) != nil; i++ {
		if time.Since(start) > time.Second {
			log.Print("still trying")
		}
		rest(context.TODO())
	}
}

func EndsByShifting(u string) {
	for mask := uint8(0xff); mask != 0 && get(context.TODO(), u) != nil; mask >>= 1 {
		rest(context.TODO())
	}
}

func LeavesByLabel(ctx context.Context, u string) {
attempts:
	for {
		switch resp, err := client.Get(u); {
		case err != nil:
		case resp.StatusCode&^0xff == 0, resp.StatusCode/100 == 4, resp.StatusCode/100 == 3:
			break attempts
		}
		if !rest(ctx) {
			break
		}
	}
}

func CapsHintAsFloat(ctx context.Context, u string) {
	for range 3 {
		resp, err := call(ctx, "GET", u, nil)
		if err != nil || resp.StatusCode != 429 {
			return
		}
		resp.Body.Close()
		var seconds float64
		fmt.Sscan(resp.Header.Get("Retry-After"), &seconds)
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Duration(math.Min(seconds, 60)*1e9) + rand.N(time.Second)):
		}
	}
}

func SleepsInSlices(ctx context.Context, u string) {
	for get(ctx, u) != nil {
		wake := time.NewTimer(rand.N(time.Minute))
		progress := time.NewTicker(time.Second)
		for waiting := true; waiting; {
			select {
			case <-ctx.Done():
				return
			case <-progress.C:
				fmt.Print(".")
			case <-wake.C:
				waiting = false
			}
		}
	}
}

func DrainsTimerOnCancel(ctx context.Context, u string) {
	for i := 0; i < 3 && get(ctx, u) != nil; i++ {
		t := time.NewTimer(rand.N(time.Second))
		select {
		case <-ctx.Done():
			if !t.Stop() {
				<-t.C
			}
		case <-t.C:
		}
	}
}

func ResumesDownload(ctx context.Context, u string, w io.Writer) {
	var have int64
	for range 5 {
		req, _ := http.NewRequestWithContext(ctx, "GET", u, nil)
		req.Header.Set("Range", fmt.Sprintf("bytes=%d-", have))
		if resp, err := client.Do(req); err == nil {
			if resp.StatusCode != http.StatusPartialContent {
				return
			}
			n, err := io.Copy(w, resp.Body)
			if have += n; err == nil {
				return
			}
		}
		rest(ctx)
	}
}

func RepeatsTransaction(ctx context.Context, db *sql.DB, work func(*sql.Tx) error) (err error) {
	for range 3 {
		var tx *sql.Tx
		if tx, err = db.BeginTx(ctx, nil); err != nil {
			return err
		}
		if err = work(tx); err != nil {
			return errors.Join(err, tx.Rollback())
		}
		if err = tx.Commit(); err == nil || !rest(ctx) {
			break
		}
	}
	return err
}

func KeyPerPeriod(ctx context.Context, u string) {
	for at := range time.Tick(time.Hour) {
		call(ctx, "POST", u+"?idempotency_key="+at.Format(time.RFC3339), strings.NewReader(at.String()))
	}
}

func KeyedByFileName(ctx context.Context, u string, fsys fs.FS) error {
	return fs.WalkDir(fsys, ".", func(name string, _ fs.DirEntry, err error) error {
		data, _ := fs.ReadFile(fsys, name)
		_, err = call(ctx, "POST", u+"?idempotency_key="+url.QueryEscape(name), bytes.NewReader(data))
		return err
	})
}

func AttemptUnderWaitGroup(ctx context.Context, u string) {
	for range 3 {
		var wg sync.WaitGroup
		var final bool
		wg.Go(func() {
			resp, err := call(ctx, "GET", u, nil)
			final = err == nil && resp.StatusCode < 500
		})
		if wg.Wait(); final || !rest(ctx) {
			return
		}
	}
}

type result[T any] struct {
	value T
	retry bool
}

func until[T any](ctx context.Context, op func() result[T]) T {
	for n := 0; ; n++ {
		if r := op(); !r.retry || n == 3 || !rest(ctx) {
			return r.value
		}
	}
}

func ClassifiesInGenericResult(ctx context.Context, u string) *http.Response {
	return until(ctx, func() result[*http.Response] {
		resp, err := call(ctx, "GET", u, nil)
		return result[*http.Response]{resp, err != nil}
	})
}
