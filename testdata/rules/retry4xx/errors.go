package retry4xx

import (
	"errors"
	"net/http"

	"example.com/rules/retry4xx/api"
)

func blindly(u string) {
	for i := 0; i < 3 && api.Get(client, u) != nil; i++ { // want "no further attempt"
		pause()
	}
}

func byErrorType(u string) {
	for range 3 {
		err := api.Get(client, u)
		if e := new(api.Error); err == nil || errors.As(err, &e) && e.Code < 500 {
			return
		}
		pause()
	}
}

func byBehaviour(u string) {
	for range 3 {
		var t interface{ Temporary() bool }
		if err := api.Get(client, u); !errors.As(err, &t) || !t.Temporary() {
			return
		}
		pause()
	}
}

func bySentinel(u string) {
	for range 3 {
		if err := api.Get(client, u); err == nil || errors.Is(err, api.ErrRejected) {
			return
		}
		pause()
	}
}

func assertionMissesWrappedError(u string) {
	for range 3 {
		err := api.Get(client, u) // want "no further attempt"
		if e, ok := err.(*api.Error); err == nil || ok && e.Code < 500 {
			return
		}
		pause()
	}
}

type permanent struct{ error }

func withRetries(op func() error) (err error) {
	for range 3 {
		switch err = op(); err.(type) {
		case nil, permanent:
			return err
		}
		pause()
	}
	return err
}

func callbackMarksNothing(u string) error {
	return withRetries(func() error { return api.Get(client, u) }) // want "no further attempt"
}

func callbackMarksPermanent(u string) error {
	return withRetries(func() error {
		err := api.Get(client, u)
		if errors.Is(err, api.ErrRejected) {
			return permanent{err}
		}
		return err
	})
}

type eager struct{ base http.RoundTripper }

func (e *eager) RoundTrip(r *http.Request) (resp *http.Response, err error) {
	for range 3 {
		if resp, err = e.base.RoundTrip(r); err == nil && resp.StatusCode < 400 { // want "no further attempt"
			break
		}
		pause()
	}
	return resp, err
}
