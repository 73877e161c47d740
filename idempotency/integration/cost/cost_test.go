//go:build linux

// Package cost measures what the middleware adds to a request, beside fiber's.
// Its counts of allocations are wrong under the race detector.
package cost

import (
	"bytes"
	"context"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/gofiber/fiber/v3"
	fiberidempotency "github.com/gofiber/fiber/v3/middleware/idempotency"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/valyala/fasthttp"

	"github.com/retrylint/retrylint/idempotency"
	"github.com/retrylint/retrylint/idempotency/integration/internal/servers"
	"github.com/retrylint/retrylint/idempotency/redisstore"
)

var payload, receipt = bytes.Repeat([]byte("p"), 256), bytes.Repeat([]byte("r"), 256)

// A subject hands one request to a handler, with no network, and counts the handler's runs.
type subject struct {
	post func(key string)
	runs int
}

// ours returns a net/http handler, which is bare if the store is nil.
func ours(tb testing.TB, store idempotency.Store) *subject {
	s := new(subject)
	var handler http.Handler = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		s.runs++
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusCreated)
		_, _ = w.Write(receipt)
	})
	if store != nil {
		guard, err := idempotency.New(idempotency.Config{Service: "payments", Store: store})
		require.NoError(tb, err)
		handler = guard.Middleware(func(*http.Request) string { return "ann" })(handler)
	}
	body := bytes.NewReader(payload)
	req, w := httptest.NewRequest(http.MethodPost, "/v1/charges", body), sink{tb, make(http.Header)}
	req.Header.Set("Idempotency-Key", "")
	s.post = func(key string) {
		body.Reset(payload)
		clear(w.header)
		req.Header["Idempotency-Key"][0] = key
		handler.ServeHTTP(&w, req)
	}
	return s
}

type sink struct {
	tb     testing.TB
	header http.Header
}

func (s *sink) Header() http.Header         { return s.header }
func (s *sink) Write(p []byte) (int, error) { return len(p), nil }

func (s *sink) WriteHeader(status int) {
	if status != http.StatusCreated {
		s.tb.Fatal("the status is", status)
	}
}

// fibers returns a fiber handler, bare or behind its middleware with the defaults.
func fibers(guarded bool) *subject {
	s, app := new(subject), fiber.New()
	if guarded {
		app.Use(fiberidempotency.New())
	}
	app.Post("/v1/charges", func(c fiber.Ctx) error {
		s.runs++
		c.Set("Content-Type", "application/json")
		return c.Status(http.StatusCreated).Send(receipt)
	})
	handler, ctx := app.Handler(), new(fasthttp.RequestCtx)
	ctx.Request.Header.SetMethod(http.MethodPost)
	ctx.Request.SetRequestURI("/v1/charges")
	ctx.Request.SetBody(payload)
	s.post = func(key string) {
		ctx.Response.Reset()
		ctx.ResetUserValues()
		ctx.Request.Header.Set("X-Idempotency-Key", key)
		handler(ctx)
	}
	return s
}

// requests returns a function that sends a new key on each call, or else always
// one that has been answered. Making the key costs the same for all.
func (s *subject) requests(replay bool) func() {
	n := 1_000_000_000
	post := func() { s.post("00000000-0000-0000-0000-00" + strconv.Itoa(n)) }
	post()
	if replay {
		return post
	}
	return func() {
		n++
		post()
	}
}

var kinds = []struct {
	name   string
	replay bool
}{{"first", false}, {"replay", true}}

func memory() idempotency.Store { return idempotency.NewMemoryStore(1 << 30) }

func TestNoMoreAllocationsThanFiber(t *testing.T) {
	for _, kind := range kinds {
		overhead := func(guarded, bare *subject) float64 {
			added := testing.AllocsPerRun(2000, guarded.requests(kind.replay)) - testing.AllocsPerRun(2000, bare.requests(kind.replay))
			require.Equal(t, kind.replay, guarded.runs == 1)
			return added
		}
		our, their := overhead(ours(t, memory()), ours(t, nil)), overhead(fibers(true), fibers(false))
		t.Logf("%s: %v allocations more than bare, and fiber %v", kind.name, our, their)
		assert.LessOrEqual(t, our, their, kind.name)
	}
}

// trips is a hook that counts the round trips of a Redis client.
type trips struct{ atomic.Int64 }

func (*trips) DialHook(next redis.DialHook) redis.DialHook { return next }

func (n *trips) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		n.Add(1)
		return next(ctx, cmd)
	}
}

func (n *trips) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		n.Add(1)
		return next(ctx, cmds)
	}
}

// onRedis returns requests to a handler on Redis, and their round trips from now on.
func onRedis(tb testing.TB, replay bool) (post func(), n *trips) {
	_, client := servers.Redis(tb)
	post, n = ours(tb, redisstore.New(client)).requests(replay), new(trips)
	client.AddHook(n)
	return post, n
}

func TestRoundTripsToRedis(t *testing.T) {
	for replay, want := range map[bool]int64{false: 2, true: 1} {
		post, n := onRedis(t, replay)
		for range 10 {
			post()
		}
		assert.Equal(t, 10*want, n.Load())
	}
}

func Benchmark(b *testing.B) {
	loop := func(b *testing.B, post func()) {
		b.ReportAllocs()
		for b.Loop() {
			post()
		}
	}
	b.Run("ours/bare", func(b *testing.B) { loop(b, ours(b, nil).requests(false)) })
	b.Run("fiber/bare", func(b *testing.B) { loop(b, fibers(false).requests(false)) })
	for _, kind := range kinds {
		b.Run("ours/"+kind.name, func(b *testing.B) { loop(b, ours(b, memory()).requests(kind.replay)) })
		b.Run("fiber/"+kind.name, func(b *testing.B) { loop(b, fibers(true).requests(kind.replay)) })
		b.Run("redis/"+kind.name, func(b *testing.B) {
			post, n := onRedis(b, kind.replay)
			loop(b, post)
			b.ReportMetric(float64(n.Load())/float64(b.N), "trips/op")
		})
	}
}
