// Package ledger sends the key that its caller chose.
package ledger

import (
	"bytes"
	"encoding/json"
	"net/http"
)

type Entry struct {
	Text           string `json:"text"`
	IdempotencyKey string `json:"idempotency_key,omitempty"`
}

func Append(c *http.Client, e Entry) error {
	body, err := json.Marshal(e)
	if err != nil {
		return err
	}
	_, err = c.Post("https://ledger.example.com/entries", "application/json", bytes.NewReader(body))
	return err
}
