package nokey

import (
	"math/rand/v2"
	"net/http"
	"time"
)

var client = &http.Client{Timeout: 10 * time.Second}

func pause() { time.Sleep(rand.N(time.Second)) }

// transient reports whether an attempt failed in a way that another may mend.
func transient(resp *http.Response, err error) bool { return err != nil || resp.StatusCode >= 500 }
