package lookalikes

import (
	"errors"
	"net/http"
	"time"
)

type account struct{ base, token string }

func (a *account) login() error {
	token, err := send("POST", a.base+"/oauth/token", nil)
	a.token = string(token)
	return err
}

func (a *account) post(path string) (*http.Response, error) {
	req, err := http.NewRequest("POST", a.base+path, nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+a.token)
	return client.Do(req)
}

func (a *account) publish() (*http.Response, error) {
	for fresh := false; ; fresh = true {
		resp, err := a.post("/posts")
		if err != nil || resp.StatusCode != http.StatusUnauthorized || fresh {
			return resp, err
		}
		if err := a.login(); err != nil {
			return nil, err
		}
	}
}

func (a *account) like() (*http.Response, error) {
	resp, err := a.post("/likes")
	if err == nil && resp.StatusCode == 401 {
		if err := a.login(); err != nil {
			return nil, err
		}
		return a.like() // want "for as long as"
	}
	return resp, err
}

func (a *account) share() error {
	for range 4 {
		resp, err := a.post("/shares") // want "no idempotency key"
		switch {
		case err != nil:
			time.Sleep(time.Second) // want "no jitter"
		case resp.StatusCode == 401:
			if err := a.login(); err != nil {
				return err
			}
		default:
			return resp.Body.Close()
		}
	}
	return errors.New("not shared")
}
