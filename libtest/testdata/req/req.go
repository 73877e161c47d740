// Package req has some of the signatures of imroc/req, and none of its code.
package req

import (
	"net/http"
	"time"
)

type (
	Client   struct{}
	Request  struct{}
	Response struct{ *http.Response }
)

func C() *Client { return new(Client) }

func (c *Client) R() *Request                                              { return new(Request) }
func (c *Client) SetCommonRetryCount(int) *Client                          { return c }
func (c *Client) SetCommonRetryBackoffInterval(_, _ time.Duration) *Client { return c }

func (r *Request) SetRetryCount(int) *Request                             { return r }
func (r *Request) AddRetryCondition(func(*Response, error) bool) *Request { return r }
func (r *Request) SetHeader(_, _ string) *Request                         { return r }
func (r *Request) Get(string) (*Response, error)                          { return nil, nil }
func (r *Request) Post(string) (*Response, error)                         { return nil, nil }

func (r *Response) IsSuccessState() bool { return false }
