package nokey

import (
	"errors"
	"maps"
	"net"
	"net/http"
	"syscall"
)

func otherMethods(u string) {
	for _, method := range []string{http.MethodPut, http.MethodDelete} {
		req, _ := http.NewRequest(method, u, nil)
		for i := 0; i < 3 && transient(client.Do(req)); i++ {
			pause()
		}
	}
}

func throttledOnly(u string) {
	for range 3 {
		resp, err := client.Post(u, "", nil)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests {
			return
		}
		pause()
	}
}

func refusedOnly(u string) {
	for range 3 {
		if _, err := client.Post(u, "", nil); !errors.Is(err, syscall.ECONNREFUSED) {
			return
		}
		pause()
	}
}

func neverConnected(err error) bool {
	var op *net.OpError
	var dns *net.DNSError
	return errors.As(err, &dns) || errors.As(err, &op) && op.Op == "dial"
}

func dialFailuresOnly(u string) {
	for range 3 {
		if _, err := client.Post(u, "", nil); !neverConnected(err) {
			return
		}
		pause()
	}
}

func conditional(u, etag string) {
	req, _ := http.NewRequest("PATCH", u, nil)
	req.Header.Set("If-Match", etag)
	for i := 0; i < 3 && transient(client.Do(req)); i++ {
		pause()
	}
}

func Decorated(u string, decorate func(*http.Request)) {
	req, _ := http.NewRequest("POST", u, nil)
	decorate(req)
	for i := 0; i < 3 && transient(client.Do(req)); i++ {
		pause()
	}
}

func WithCallersHeaders(u string, extra http.Header) {
	req, _ := http.NewRequest("POST", u, nil)
	maps.Copy(req.Header, extra)
	for i := 0; i < 3 && transient(client.Do(req)); i++ {
		pause()
	}
}

func readsByPost(base string) {
	for i := 0; i < 3 && transient(client.PostForm(base+"/oauth2/token", nil)); i++ {
		pause()
	}
	for i := 0; i < 3 && transient(client.Post(base+"/logs/_search", "", nil)); i++ {
		pause()
	}
	for i := 0; i < 3 && transient(client.Post(base+"/api/v1/query", "", nil)); i++ {
		pause()
	}
}

func request(method, u string) {
	for range 3 {
		req, _ := http.NewRequest(method, u, nil)
		if !transient(client.Do(req)) || req.Method == http.MethodPost {
			return
		}
		pause()
	}
}

func postIsNotRetried(u string) {
	request("GET", u)
	request("POST", u)
}

func Exchange(method, u string) bool {
	for range 3 {
		req, _ := http.NewRequest(method, u, nil)
		if !transient(client.Do(req)) {
			return true
		}
		pause()
	}
	return false
}
