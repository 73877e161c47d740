package a

import (
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"net/url"
	"time"
)

var client = &http.Client{Timeout: time.Second}

func grant(address string, form url.Values) (string, error) {
	resp, err := client.PostForm(address, form)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	var reply struct {
		Secret string `json:"access_token"`
	}
	_ = json.NewDecoder(resp.Body).Decode(&reply)
	return reply.Secret, nil
}

func Token(address string, form url.Values) (token string, err error) {
	for range 3 {
		if token, err = grant(address, form); err == nil {
			break
		}
		time.Sleep(rand.N(time.Second))
	}
	return token, err
}
