// The row is inserted after the work.
package replay

import (
	"errors"
	"net/http"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

func Routes(pool *pgxpool.Pool, pay http.HandlerFunc) http.Handler {
	r := chi.NewRouter()
	r.Use(func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			key := r.Header.Get("Idempotency-Key")
			var status int
			err := pool.QueryRow(r.Context(), "SELECT status FROM keys WHERE key = $1", key).Scan(&status) // want keyrace
			if err == nil {
				w.WriteHeader(status)
				return
			}
			if !errors.Is(err, pgx.ErrNoRows) {
				w.WriteHeader(503)
				return
			}
			ww := middleware.NewWrapResponseWriter(w, r.ProtoMajor)
			next.ServeHTTP(ww, r)
			_, _ = pool.Exec(r.Context(), "INSERT INTO keys (key, status) VALUES ($1, $2) ON CONFLICT DO NOTHING", key, ww.Status()) // want keyctx
		})
	})
	r.Post("/pay", pay)
	return r
}
