package integration

import (
	"bufio"
	"net"
	"net/http"

	"github.com/gin-gonic/gin"
	"github.com/labstack/echo/v4"
)

// These adapters are for users to copy; docs/idempotency.md points here.

// forEcho makes echo middleware of once. Unlike echo.WrapMiddleware, it has a
// handler's error written while once can still save it.
func forEcho(once func(http.Handler) http.Handler) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return echo.WrapMiddleware(once)(func(c echo.Context) error {
			err := next(c)
			if err != nil {
				c.Error(err)
			}
			return err
		})
	}
}

// forGin makes gin middleware of once. Put it ahead of any middleware that writes
// a handler's errors, or once has no response to save for them.
func forGin(once func(http.Handler) http.Handler) gin.HandlerFunc {
	return func(c *gin.Context) {
		outer, request := c.Writer, c.Request
		defer func() { c.Writer, c.Request = outer, request }()
		once(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			c.Request = r
			if w == outer { // the request has no key
				c.Next()
				return
			}
			inner := &ginWriter{ResponseWriter: outer, guarded: w, status: outer.Status(), size: -1}
			c.Writer = inner
			c.Next()
			// With no status, or with an error, outer middleware may have yet to write the response.
			hasStatus := inner.chosen || inner.status != http.StatusOK
			if hasStatus && len(c.Errors) == 0 {
				inner.WriteHeaderNow()
			} else if !inner.Written() {
				outer.WriteHeader(inner.status) // gin only notes it
			}
		})).ServeHTTP(outer, request)
		c.Abort() // after a replay or a refusal, the handlers must not run
	}
}

// A ginWriter sends gin's response through the middleware's writer.
type ginWriter struct {
	gin.ResponseWriter
	guarded      http.ResponseWriter
	status, size int  // the size is -1 until the header is written
	chosen       bool // a handler has set the status
}

func (w *ginWriter) Header() http.Header { return w.guarded.Header() }
func (w *ginWriter) Status() int         { return w.status }
func (w *ginWriter) Size() int           { return w.size }
func (w *ginWriter) Written() bool       { return w.size >= 0 }

func (w *ginWriter) WriteHeader(status int) {
	if status > 0 && !w.Written() {
		w.status, w.chosen = status, true
	}
}

func (w *ginWriter) WriteHeaderNow() {
	if !w.Written() {
		w.size = 0
		w.guarded.WriteHeader(w.status)
	}
}

func (w *ginWriter) Write(p []byte) (int, error) {
	w.WriteHeaderNow()
	n, err := w.guarded.Write(p)
	w.size += n
	return n, err
}

func (w *ginWriter) WriteString(s string) (int, error) { return w.Write([]byte(s)) }

func (w *ginWriter) Flush() {
	w.WriteHeaderNow()
	w.guarded.(http.Flusher).Flush()
}

func (w *ginWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	w.size = max(w.size, 0)
	return w.guarded.(http.Hijacker).Hijack()
}

func (w *ginWriter) CloseNotify() <-chan bool {
	return w.guarded.(interface{ CloseNotify() <-chan bool }).CloseNotify()
}
