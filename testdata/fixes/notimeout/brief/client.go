package brief

import "net/http"

type Doer interface {
	Do(*http.Request) (*http.Response, error)
}

type API struct {
	base string
	via  Doer
}

func New(base string) *API { return With(base, &http.Client{}) }

func With(base string, via Doer) *API { return &API{base, via} }
