// The key is a field of the body, and the service is a call away from the handler.
package bodyfield

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
)

type payment struct {
	IdempotencyKey string `json:"idempotency_key"`
	Cents          int
}

type Bank interface {
	Debit(ctx context.Context, cents int) (string, error)
}

type Service struct {
	bank     Bank
	mu       sync.Mutex
	receipts map[string]string
}

func (s *Service) receipt(key string) (string, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r, ok := s.receipts[key]
	return r, ok
}

func (s *Service) pay(ctx context.Context, p payment) (string, error) {
	if r, ok := s.receipt(p.IdempotencyKey); ok { // want `looked up`
		return r, nil
	}
	r, err := s.bank.Debit(ctx, p.Cents)
	if err != nil {
		return "", fmt.Errorf("debit: %w", err)
	}
	s.mu.Lock()
	s.receipts[p.IdempotencyKey] = r
	s.mu.Unlock()
	return r, nil
}

func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var p payment
	if err := json.NewDecoder(r.Body).Decode(&p); err != nil {
		http.Error(w, err.Error(), 400)
		return
	}
	receipt, err := s.pay(r.Context(), p)
	if err != nil {
		http.Error(w, err.Error(), 502)
		return
	}
	fmt.Fprint(w, receipt)
}
