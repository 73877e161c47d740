package retry4xx

import (
	"math/rand/v2"
	"net/http"
	"time"
)

var client = &http.Client{Timeout: 10 * time.Second}

func pause() { time.Sleep(rand.N(time.Second)) }
