package resty

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"

	"github.com/go-resty/resty/v2"
	"github.com/google/uuid"
)

type order struct {
	Item string `json:"item"`
}

type service struct{ rest *resty.Client }

func newService(base string) *service {
	return &service{rest: resty.New().SetDebug(false).SetBaseURL(base)}
}

func (s *service) list() (*resty.Response, error) {
	return s.rest.R().Get("/orders") // want notimeout
}

func (s *service) Create(ctx context.Context, o order) (*resty.Response, error) {
	return s.rest.R().SetContext(ctx).SetBody(o).Post("/orders")
}

var global = resty.New()

func init() { global.SetTimeout(time.Minute).SetRetryCount(2) }

func setUpInInit(url string) (*resty.Response, error) {
	return global.R().SetBody(order{"tea"}).Post(url + "/orders") // want nokey
}

func retrying() *resty.Client { return resty.New().SetTimeout(time.Minute).SetRetryCount(3) }

func keyInHeaders(url string) (*resty.Response, error) {
	return retrying().R().SetHeaders(map[string]string{"Idempotency-Key": uuid.NewString()}).Post(url + "/orders")
}

func keyInBody(url string) (*resty.Response, error) {
	return retrying().R().SetBody(map[string]string{"idempotency_key": uuid.NewString()}).Post(url + "/orders")
}

func keyInQuery(url string) (*resty.Response, error) {
	return retrying().R().SetQueryParam("idempotency_key", uuid.NewString()).Post(url + "/orders")
}

func CallersHeaders(url string, headers map[string]string) (*resty.Response, error) {
	return retrying().R().SetHeaders(headers).Post(url + "/orders")
}

func keyInHook(url string) (*resty.Response, error) {
	c := retrying().OnBeforeRequest(func(_ *resty.Client, r *resty.Request) error {
		r.SetHeader("Idempotency-Key", uuid.NewString()) // want keyinloop
		return nil
	})
	return c.R().Post(url + "/orders")
}

func readerBody(url string) (*resty.Response, error) {
	return retrying().R().SetBody(strings.NewReader("tea")).Put(url) // want bodyreuse
}

func noRoomForJitter(url string) (*resty.Response, error) {
	c := resty.New().SetTimeout(time.Minute).SetRetryCount(3).SetRetryWaitTime(5 * time.Second) // want fixeddelay
	return c.R().Get(url)
}

func anyBadStatus(url string) (*resty.Response, error) {
	client := resty.New().SetTimeout(time.Second).SetRetryCount(3).AddRetryAfterErrorCondition() // want retry4xx
	_, _ = client.R().Get(url + "/again")
	return client.R().Execute(http.MethodGet, url)
}

func namesThrottling(url string) (*resty.Response, error) {
	c := resty.NewWithClient(&http.Client{Timeout: time.Minute}).SetRetryCount(3) // want retryafter
	c.AddRetryCondition(func(r *resty.Response, _ error) bool { return r.StatusCode() == http.StatusTooManyRequests })
	return c.R().Post(url + "/orders")
}

func ownLoop(url string) error {
	c := resty.New().SetTimeout(time.Minute)
	for range 3 {
		resp, err := c.R().SetBody(order{"tea"}).Post(url + "/orders") // want nokey retry4xx
		if err == nil && resp.IsSuccess() {
			return nil
		}
		time.Sleep(rand.N(time.Second))
	}
	return errors.New("no order")
}

func poll(url string) error {
	c := resty.New().SetTimeout(time.Minute)
	for {
		var job struct{ Done bool }
		if _, err := c.R().SetResult(&job).Get(url); err == nil && job.Done {
			return nil
		}
		time.Sleep(time.Second)
	}
}

func batch(url string, ids []string) {
	c := resty.New().SetTimeout(time.Minute)
	for _, id := range ids {
		if _, err := c.R().SetPathParam("id", id).Post(url + "/orders/{id}"); err != nil {
			continue
		}
	}
}

func CallersClient(c *resty.Client, url string) (*resty.Response, error) { return c.R().Post(url) }

func CallersRequest(r *resty.Request, url string) (*resty.Response, error) { return r.Post(url) }
