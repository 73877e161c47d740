package headers

import (
	"encoding/json"
	"net/http"

	"example.com/known/web"
)

func patch(url, header, value string) error {
	req, err := http.NewRequest(http.MethodPatch, url, nil)
	if err != nil {
		return err
	}
	req.Header.Set(header, value)
	resp, err := web.Client.Do(req)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

func Preconditions(url, tag string) {
	_ = web.Thrice(func() error { return patch(url, "If-Match", tag) })
	_ = web.Thrice(func() error { return patch(url, "If-None-Match", "*") })
	_ = web.Thrice(func() error { return patch(url, "If-Match", "*") })          // want `\(nokey\)`
	_ = web.Thrice(func() error { return patch(url, "If-None-Match", `"old"`) }) // want `\(nokey\)`
}

func HouseKey(url, token string) {
	_ = web.Thrice(func() error { return patch(url, "X-Dedupe-Token", token) })
	_ = web.Thrice(func() error { return patch(url, "X-Idempotent", "false") }) // want `\(nokey\)`
}

// A Hook gets its method from a decoder, so that is not known to be GET.
type Hook struct{ settings *struct{ Verb, URL string } }

func (h *Hook) Load(raw []byte) error {
	h.settings = new(struct{ Verb, URL string })
	return json.Unmarshal(raw, h.settings)
}

func (h *Hook) Fire() (*http.Response, error) {
	req, _ := http.NewRequest(h.settings.Verb, h.settings.URL, nil)
	return http.DefaultClient.Do(req) // want `^the HTTP request can hang`
}
