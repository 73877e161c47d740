// Package resource has some of the signatures of the Terraform plugin SDK, and none of its code.
package resource

import (
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/retry"
)

type RetryError = retry.RetryError

func Retry(time.Duration, retry.RetryFunc) error { return nil }
func RetryableError(error) *RetryError           { return nil }
func NonRetryableError(error) *RetryError        { return nil }
func UniqueId() string                           { return "" }
