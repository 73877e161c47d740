package integration

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/go-chi/chi/v5"
	chimiddleware "github.com/go-chi/chi/v5/middleware"
	"github.com/labstack/echo/v4"
	echomiddleware "github.com/labstack/echo/v4/middleware"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/idempotency"
	"github.com/retrylint/retrylint/retrykit"
)

type middleware = func(http.Handler) http.Handler

// Each application serves POST /{action}, and counts its runs. The action is a
// status to answer with, or else panic, stream, upload, or empty for no body.

// page is so long that a server sends it in chunks, which a proxy then flushes.
var page = strings.Repeat("x", 3000)

func ginApp(runs *atomic.Int32, route ...gin.HandlerFunc) http.Handler {
	gin.SetMode(gin.ReleaseMode)
	app := gin.New()
	app.Use(gin.RecoveryWithWriter(io.Discard))
	app.POST("/:action", append(route, func(c *gin.Context) {
		runs.Add(1)
		switch action := c.Param("action"); action {
		case "panic":
			panic("boom")
		case "stream":
			c.Stream(func(io.Writer) bool { c.SSEvent("paid", page); return false })
		case "upload":
			c.String(http.StatusOK, uploaded(c.Request))
		case "empty":
			c.Status(http.StatusNoContent)
		default:
			c.JSON(statusOf(action), page)
		}
	})...)
	return app
}

func echoApp(runs *atomic.Int32, route ...echo.MiddlewareFunc) http.Handler {
	app := echo.New()
	app.Logger.SetOutput(io.Discard)
	app.Use(echomiddleware.Recover())
	app.POST("/:action", func(c echo.Context) error {
		runs.Add(1)
		switch action := c.Param("action"); action {
		case "panic":
			panic("boom")
		case "stream":
			defer c.Response().Flush()
			return c.String(http.StatusOK, page)
		case "upload":
			return c.String(http.StatusOK, uploaded(c.Request()))
		case "empty":
			return c.NoContent(http.StatusNoContent)
		case "201":
			return c.JSON(http.StatusCreated, page)
		default:
			return echo.NewHTTPError(statusOf(action), page)
		}
	}, route...)
	return app
}

func chiApp(runs *atomic.Int32, route ...middleware) http.Handler {
	app := chi.NewRouter()
	app.With(route...).Post("/{action}", func(w http.ResponseWriter, r *http.Request) {
		runs.Add(1)
		w.Header().Set("Content-Type", "text/plain")
		switch action := chi.URLParam(r, "action"); action {
		case "panic":
			panic("boom")
		case "stream":
			_, _ = io.WriteString(w, "paid")
			w.(http.Flusher).Flush()
			_, _ = io.WriteString(w, page)
		case "upload":
			_, _ = io.WriteString(w, uploaded(r))
		case "empty":
			w.WriteHeader(http.StatusNoContent)
		default:
			w.WriteHeader(statusOf(action))
			_, _ = io.WriteString(w, page)
		}
	})
	return app
}

func statusOf(action string) int {
	status, _ := strconv.Atoi(action)
	return status
}

func uploaded(r *http.Request) string {
	file, _, err := r.FormFile("doc")
	if err != nil {
		return err.Error()
	}
	content, _ := io.ReadAll(file)
	return string(content)
}

var quiet = log.New(io.Discard, "", 0)

func serve(t *testing.T, h http.Handler) *httptest.Server {
	server := httptest.NewUnstartedServer(h)
	server.Config.ErrorLog = quiet
	server.Config.SetKeepAlivesEnabled(false) // or net/http would resend by itself after a panic
	server.Start()
	t.Cleanup(server.Close)
	return server
}

func proxyTo(t *testing.T, h http.Handler) http.Handler {
	upstream, err := url.Parse(serve(t, h).URL)
	require.NoError(t, err)
	proxy := httputil.NewSingleHostReverseProxy(upstream)
	proxy.ErrorLog = quiet
	return proxy
}

// A reply is what a client sees. Its status is 0 if the connection broke.
type reply struct {
	status            int
	contentType, body string
}

// submit posts a form, built anew each time. With zip, it accepts and decodes gzip.
func submit(t *testing.T, url, key string, zip bool) reply {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, err := form.CreateFormFile("doc", "invoice")
	require.NoError(t, err)
	_, _ = io.WriteString(file, "invoice A")
	require.NoError(t, form.Close())
	req, err := http.NewRequest(http.MethodPost, url, &body)
	require.NoError(t, err)
	req.Header.Set("Content-Type", form.FormDataContentType())
	if key != "" {
		req.Header.Set("Idempotency-Key", key)
	}
	client := &http.Client{Timeout: time.Minute, Transport: &http.Transport{DisableCompression: !zip}}
	resp, err := client.Do(req)
	if err != nil {
		return reply{}
	}
	content, err := io.ReadAll(resp.Body)
	require.NoError(t, err)
	require.NoError(t, resp.Body.Close())
	return reply{resp.StatusCode, resp.Header.Get("Content-Type"), string(content)}
}

func TestKeyedRequestIsAnsweredAsOneWithoutAKey(t *testing.T) {
	zip := chimiddleware.Compress(5)
	parseForm := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r.FormValue("token")
			next.ServeHTTP(w, r)
		})
	}
	type counter = *atomic.Int32
	for name, build := range map[string]func(middleware, counter) http.Handler{
		"around gin":           func(once middleware, n counter) http.Handler { return once(ginApp(n)) },
		"around echo":          func(once middleware, n counter) http.Handler { return once(echoApp(n)) },
		"around chi":           func(once middleware, n counter) http.Handler { return once(chiApp(n)) },
		"on a route of gin":    func(once middleware, n counter) http.Handler { return ginApp(n, forGin(once)) },
		"on a route of echo":   func(once middleware, n counter) http.Handler { return echoApp(n, forEcho(once)) },
		"on a route of chi":    func(once middleware, n counter) http.Handler { return chiApp(n, once) },
		"gzip inside":          func(once middleware, n counter) http.Handler { return chiApp(n, once, zip) },
		"gzip outside":         func(once middleware, n counter) http.Handler { return chiApp(n, zip, once) },
		"echo's gzip outside":  func(once middleware, n counter) http.Handler { return echoApp(n, echomiddleware.Gzip(), forEcho(once)) },
		"form parsed outside":  func(once middleware, n counter) http.Handler { return chiApp(n, parseForm, once) },
		"before a proxy":       func(once middleware, n counter) http.Handler { return once(proxyTo(t, chiApp(n))) },
		"before a proxy, gzip": func(once middleware, n counter) http.Handler { return once(proxyTo(t, chiApp(n, zip))) },
	} {
		t.Run(name, func(t *testing.T) {
			runs := new(atomic.Int32)
			server := serve(t, build(newGuard(t, idempotency.Config{}).Middleware(ann), runs))
			for _, action := range []string{"201", "402", "429", "500", "503", "panic", "stream", "upload", "empty"} {
				url := server.URL + "/" + action
				want := submit(t, url, "", true)
				runs.Store(0)
				assert.Equal(t, want, submit(t, url, action, true), action)

				repeat := submit(t, url, action, false)
				if action == "panic" {
					assert.GreaterOrEqual(t, repeat.status, 500)
				} else {
					assert.Equal(t, want, repeat, action)
				}
				assert.Equal(t, action == "429" || action == "503", runs.Load() == 2, "%s ran again", action)
			}
		})
	}
}

// In gin it is usual for a handler to leave its error to a middleware, which writes it.
func TestErrorThatGinMiddlewareWritesIsNoSuccess(t *testing.T) {
	declined := errors.New("card declined")
	render := func(c *gin.Context) {
		c.Next()
		if len(c.Errors) > 0 || c.GetBool("declined") {
			c.String(http.StatusPaymentRequired, "card declined")
		}
	}
	for name, handler := range map[string]gin.HandlerFunc{
		"an error":                func(c *gin.Context) { _ = c.Error(declined) },
		"an error after a status": func(c *gin.Context) { c.Status(http.StatusCreated); _ = c.Error(declined) },
		"a value of the context":  func(c *gin.Context) { c.Set("declined", true) },
	} {
		t.Run(name, func(t *testing.T) {
			gin.SetMode(gin.ReleaseMode)
			once := forGin(newGuard(t, idempotency.Config{}).Middleware(ann))
			inside, outside := gin.New(), gin.New()
			inside.POST("/*path", once, render, handler)
			outside.POST("/*path", render, once, handler)

			assert.Equal(t, "402 card declined", post(inside, "a"))
			assert.Equal(t, "402 card declined (replay)", post(inside, "a"))
			assert.Equal(t, "402 card declined", post(outside, "b"))
			assert.Regexp(t, `^500 .*"outcome":"unknown"`, post(outside, "b"))
		})
	}
}

// These adapters write the response where the middleware cannot see it.
func TestAdapterThatHidesTheResponseIsReported(t *testing.T) {
	var reported error
	config := idempotency.Config{OnError: func(_ context.Context, err error) {
		if reported == nil {
			reported = err
		}
	}}
	hidden := func(t *testing.T, app http.Handler, runs *atomic.Int32) {
		reported = nil
		h := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r.URL.Path = "/402"
			app.ServeHTTP(w, r)
		})
		assert.Equal(t, post(h, ""), post(h, "k"))
		assert.ErrorContains(t, reported, "use an adapter")
		assert.Regexp(t, `^500 .*"outcome":"unknown"`, post(h, "k"))
		assert.EqualValues(t, 2, runs.Load())
	}
	t.Run("echo.WrapMiddleware", func(t *testing.T) {
		runs := new(atomic.Int32)
		app := echoApp(runs, echo.WrapMiddleware(newGuard(t, config).Middleware(ann)))
		hidden(t, app, runs)

		url := serve(t, app).URL + "/429"
		assert.Equal(t, 429, submit(t, url, "limited", false).status)
		assert.Equal(t, 429, submit(t, url, "limited", false).status, "a refusal must not use up the key")
	})
	t.Run("one that keeps gin's writer", func(t *testing.T) {
		runs, once := new(atomic.Int32), newGuard(t, config).Middleware(ann)
		hidden(t, ginApp(runs, func(c *gin.Context) {
			once(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { c.Next() })).ServeHTTP(c.Writer, c.Request)
			c.Abort()
		}), runs)
	})
}

func TestDefaultsOfBothHalvesChargeOnce(t *testing.T) {
	for _, action := range []string{"panic", "500"} {
		var requests, charges atomic.Int32
		app := newGuard(t, idempotency.Config{}).Middleware(ann)(chiApp(&charges))
		server := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			app.ServeHTTP(w, r)
		}))
		resp, err := retrykit.NewClient(retrykit.WithAutoKey()).Post(server.URL+"/"+action, "text/plain", strings.NewReader("$5"))
		require.NoError(t, err)
		require.NoError(t, resp.Body.Close())
		assert.Equal(t, "500, 2 requests, 1 charge", fmt.Sprintf("%d, %d requests, %d charge", resp.StatusCode, requests.Load(), charges.Load()), action)
	}
}
