package envelopes

import (
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"
)

// A probe is one whatever its query.
func AwaitsReadiness(base string, deep bool) {
	target := "/readyz"
	if deep {
		target += "?deep=1"
	}
	for range 3 {
		if _, err := ask(base + target); err == nil {
			return
		}
		time.Sleep(rand.N(time.Second))
	}
}

type nopCloser struct{ io.Reader }

func (nopCloser) Close() error { return nil }

func WrapsOneReaderAnew(url string) {
	form := strings.NewReader("a=1")
	for range 3 {
		req, _ := http.NewRequest(http.MethodPut, url, nopCloser{form})
		if _, err := client.Do(req); err == nil { // want `\(bodyreuse\)`
			return
		}
		time.Sleep(rand.N(time.Second))
	}
}

func RewindsWhatItWraps(url string) {
	form := strings.NewReader("a=1")
	for range 3 {
		form.Seek(0, io.SeekStart)
		req, _ := http.NewRequest(http.MethodPut, url, nopCloser{form})
		if _, err := client.Do(req); err == nil {
			return
		}
		time.Sleep(rand.N(time.Second))
	}
}
