package reads

import (
	"encoding/json"
	"net/url"
	"strings"

	"example.com/known/web"
)

type token struct {
	Secret string `json:"access_token"`
}

func exchange(address string, form url.Values, reply any) error {
	resp, err := web.Client.PostForm(address, form)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	_ = json.NewDecoder(resp.Body).Decode(reply)
	return nil
}

func Grant(address string, form url.Values) (t token, err error) {
	return t, web.Thrice(func() error { return exchange(address, form, &t) })
}

func SignUp(base string, form url.Values) (t token, err error) {
	return t, web.Thrice(func() error { return exchange(base+"/users", form, &t) }) // want `\(nokey\)`
}

func GrantAndWrite(address, hook string, form url.Values) error {
	var t token
	if err := exchange(address, form, &t); err != nil {
		return err
	}
	return web.Thrice(func() error { return web.Post(hook, strings.NewReader(t.Secret)) }) // want `\(nokey\)`
}
