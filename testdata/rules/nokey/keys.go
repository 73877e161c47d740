package nokey

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"time"
)

func traceHeadersAreNoKeys(u, id string) {
	req, _ := http.NewRequest("POST", u, nil)
	req.Header.Set("X-Request-Id", id)
	req.Header.Set("Traceparent", id)
	for i := 0; i < 3 && transient(client.Do(req)); i++ { // want "no idempotency key"
		pause()
	}
}

func headerMap(u, key string) {
	req, _ := http.NewRequest("POST", u, nil)
	req.Header = http.Header{"x-IDEMPOTENCE-token": {key}}
	for i := 0; i < 3 && transient(client.Do(req)); i++ {
		pause()
	}
}

func houseHeader(u, key string) {
	req, _ := http.NewRequest("POST", u, nil)
	req.Header.Set("X-Gateway-Dedupe", key)
	for i := 0; i < 3 && transient(client.Do(req)); i++ {
		pause()
	}
}

func settingsAreNoKeys(u, upstream string) {
	req, _ := http.NewRequest("POST", u, nil)
	req.Header.Set("X-Forwarded-Upstream", upstream)
	req.Header.Set("X-Express-Delivery", "true")
	req.Header.Set("X-Idempotent", "false")
	req.Header.Set("X-Dedup-Window", "60")
	req.Header.Set("If-Unmodified-Since", "Sat, 01 Jan 2000 00:00:00 GMT")
	for i := 0; i < 3 && transient(client.Do(req)); i++ { // want "no idempotency key"
		pause()
	}
}

func houseDelivery(u, id string) {
	req, _ := http.NewRequest("POST", u, nil)
	req.Header.Set("X-Shop-Delivery", id)
	for i := 0; i < 3 && transient(client.Do(req)); i++ {
		pause()
	}
}

func vendorHeader(u, key string) {
	req, _ := http.NewRequest("POST", u, nil)
	for name, value := range map[string]string{"Accept": "*/*", "PayPal-Request-Id": key} {
		req.Header.Add(name, value)
	}
	for i := 0; i < 3 && transient(client.Do(req)); i++ {
		pause()
	}
}

func inQuery(base, key string) {
	u := fmt.Sprintf("%s/charges?idempotency_key=%s", base, key)
	for i := 0; i < 3 && transient(client.Post(u, "", nil)); i++ {
		pause()
	}
}

func inRawQuery(u, key string) {
	req, _ := http.NewRequest("POST", u, nil)
	q := req.URL.Query()
	q.Set("ClientToken", key)
	req.URL.RawQuery = q.Encode()
	for i := 0; i < 3 && transient(client.Do(req)); i++ {
		pause()
	}
}

type payment struct {
	Cents int    `json:"cents"`
	Once  string `json:"idempotency_key"`
}

func inEncodedBody(u string, p payment) {
	for range 3 {
		var buf bytes.Buffer
		json.NewEncoder(&buf).Encode(p)
		if !transient(client.Post(u, "application/json", &buf)) {
			return
		}
		pause()
	}
}

func requestIDInBody(u, id string) {
	body, _ := json.Marshal(map[string]any{"size": 3, "request_id": id})
	for i := 0; i < 3 && transient(client.Post(u, "application/json", bytes.NewReader(body))); i++ {
		pause()
	}
}

type stamping struct{ key string }

func (s stamping) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Idempotency-Key", s.key)
	return http.DefaultTransport.RoundTrip(r)
}

func addedByTransport(u, key string) {
	c := &http.Client{Timeout: time.Second, Transport: stamping{key}}
	for i := 0; i < 3 && transient(c.Post(u, "", nil)); i++ {
		pause()
	}
}
