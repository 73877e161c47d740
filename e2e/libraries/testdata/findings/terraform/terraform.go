package terraform

import (
	"context"
	"errors"
	"net/http"
	"syscall"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/resource"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/retry"

	"example.com/libraries/api"
)

func AnyFailure(ctx context.Context, url string) error {
	return retry.RetryContext(ctx, time.Minute, func() *retry.RetryError {
		if err := api.Charge(ctx, url); err != nil { // want nokey retry4xx
			return retry.RetryableError(err)
		}
		return nil
	})
}

func OnlyUnsent(ctx context.Context, url string) error {
	return retry.RetryContext(ctx, time.Minute, func() *retry.RetryError {
		err := api.Charge(ctx, url)
		if errors.Is(err, syscall.ECONNREFUSED) {
			return retry.RetryableError(err)
		}
		if err != nil {
			return retry.NonRetryableError(err)
		}
		return nil
	})
}

func ByLiteral(url string) error {
	return resource.Retry(time.Minute, func() *resource.RetryError {
		if err := api.Strict(url); err != nil { // want retry4xx
			return &resource.RetryError{Err: err, Retryable: true}
		}
		return nil
	})
}

// A Cloud is a vendor's SDK, which is out of sight.
type Cloud interface {
	CreateDisk(*CreateDiskRequest) (*http.Response, error)
}

type CreateDiskRequest struct{ Name, ClientToken string }

func classify(err error, transient func(error) bool) *resource.RetryError {
	if transient(err) {
		return resource.RetryableError(err)
	}
	return resource.NonRetryableError(err)
}

func TokenInside(cloud Cloud, transient func(error) bool) error {
	request := &CreateDiskRequest{Name: "data"}
	return resource.Retry(time.Minute, func() *resource.RetryError {
		request.ClientToken = resource.UniqueId() // want keyinloop
		if _, err := cloud.CreateDisk(request); err != nil {
			return classify(err, transient)
		}
		return nil
	})
}

func TokenOutside(cloud Cloud, transient func(error) bool) error {
	request := &CreateDiskRequest{Name: "data", ClientToken: resource.UniqueId()}
	return resource.Retry(time.Minute, func() *resource.RetryError {
		if _, err := cloud.CreateDisk(request); err != nil {
			return classify(err, transient)
		}
		return nil
	})
}

func AwaitsResource(ctx context.Context, url string) error {
	return retry.RetryContext(ctx, time.Minute, func() *retry.RetryError {
		resp, err := api.Client.Get(url)
		if err != nil {
			return retry.NonRetryableError(err)
		}
		defer resp.Body.Close()
		if resp.StatusCode == http.StatusNotFound {
			return retry.RetryableError(errors.New("no such disk"))
		}
		return nil
	})
}
