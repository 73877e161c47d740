package idempotency_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/retrylint/retrylint/idempotency"
)

func ExampleGuard_Middleware() {
	guard, err := idempotency.New(idempotency.Config{Service: "shop", Store: idempotency.NewMemoryStore(1 << 20)})
	if err != nil {
		log.Fatal(err)
	}
	once := guard.Middleware(func(r *http.Request) string {
		return r.Header.Get("Account") // as set by authentication, further out
	})
	handler := once(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Println("charged")
		w.WriteHeader(http.StatusCreated)
	}))

	for range 2 {
		r, w := httptest.NewRequest(http.MethodPost, "/charges", nil), httptest.NewRecorder()
		r.Header.Set("Account", "42")
		r.Header.Set("Idempotency-Key", "order-7")
		handler.ServeHTTP(w, r)
		fmt.Println(w.Code, w.Header())
	}
	// Output:
	// charged
	// 201 map[]
	// 201 map[Idempotency-Replay:[true]]
}

func ExampleGuard_Do() {
	guard, err := idempotency.New(idempotency.Config{Service: "shop", Store: idempotency.NewMemoryStore(1 << 20)})
	if err != nil {
		log.Fatal(err)
	}
	message := idempotency.Message{Scope: "shipping", Key: "order-7", Payload: []byte("two books")}
	for range 2 {
		parcel, err := guard.Do(context.Background(), message, func(context.Context) ([]byte, error) {
			fmt.Println("shipped")
			return []byte("parcel 1"), nil
		})
		fmt.Println(string(parcel), err)
	}
	// Output:
	// shipped
	// parcel 1 <nil>
	// parcel 1 <nil>
}
