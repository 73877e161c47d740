package nokey

import (
	"bytes"
	"encoding/json"
	"strings"
)

func headStaysOnFailure(u string) {
	for queue := []string{"a", "b", "c", "d", "e"}; len(queue) > 0; {
		if transient(client.Post(u, "text/plain", strings.NewReader(queue[0]))) { // want "no idempotency key"
			pause()
			continue
		}
		queue = queue[1:]
	}
}

func closureThatReportsAFlag(u string, notes []string) {
	failed := func(note string) bool { return transient(client.Post(u, "text/plain", strings.NewReader(note))) }
	for _, note := range notes {
		for i := 0; i < 3 && failed(note); i++ { // want "no idempotency key"
			pause()
		}
	}
}

type voucher struct {
	Amount int    `json:"amount"`
	Once   string `json:"idempotency_key,omitempty"`
}

func keyFieldLeftEmpty(u string) {
	body, _ := json.Marshal(voucher{Amount: 5})
	for i := 0; i < 3 && transient(client.Post(u, "application/json", bytes.NewReader(body))); i++ { // want "no idempotency key"
		pause()
	}
}

func keyFieldIsTheCallers(u string, v voucher) {
	body, _ := json.Marshal(v)
	for i := 0; i < 3 && transient(client.Post(u, "application/json", bytes.NewReader(body))); i++ {
		pause()
	}
}

func failureIsDecodedInALoop(u string) {
	for range 3 {
		resp, err := client.Post(u, "text/plain", nil) // want "no idempotency key"
		if err != nil || resp.StatusCode != 503 {
			return
		}
		var problems []string
		json.NewDecoder(resp.Body).Decode(&problems)
		for _, problem := range problems {
			println(problem)
		}
		pause()
	}
}
