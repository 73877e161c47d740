package brief

import (
	"encoding/json"
	"io"
	"net/http"
)

func (a *API) Name() (name string, err error) {
	req, _ := http.NewRequest(http.MethodGet, a.base+"/name", nil)
	resp, err := a.via.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	return name, json.NewDecoder(resp.Body).Decode(&name)
}

func (a *API) Touch() error {
	req, _ := http.NewRequest(http.MethodPut, a.base+"/name", nil)
	resp, err := a.via.Do(req)
	if err != nil {
		return err
	}
	return discard(resp)
}

func discard(resp *http.Response) error {
	_, _ = io.Copy(io.Discard, resp.Body)
	return resp.Body.Close()
}

func Both(base string) (string, error) {
	if err := New(base).Touch(); err != nil {
		return "", err
	}
	return New(base).Name()
}
