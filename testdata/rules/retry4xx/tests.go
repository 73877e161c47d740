package retry4xx

import (
	"errors"
	"net/http"
	"slices"
	"strings"
)

func anythingButOK(u string) {
	for range 3 {
		if resp, err := client.Get(u); err == nil && resp.StatusCode == http.StatusOK { // want "no further attempt"
			return
		}
		pause()
	}
}

func fromFourHundred(u string, left int) {
	resp, err := client.Get(u) // want "no further attempt"
	if left > 0 && (err != nil || resp.StatusCode >= 400) {
		pause()
		fromFourHundred(u, left-1)
	}
}

func defaultCase(u string) {
	for range 3 {
		resp, err := client.Get(u) // want "no further attempt"
		if err != nil {
			return
		}
		switch resp.StatusCode {
		case 200, 204, 400, 404:
			return
		default:
			pause()
		}
	}
}

var worthAnotherGo = map[int]bool{422: true, 500: true, 502: true}

func mapTable(u string) {
	for range 3 {
		if resp, err := client.Get(u); err != nil || !worthAnotherGo[resp.StatusCode] { // want "no further attempt"
			return
		}
		pause()
	}
}

func sliceTable(u string) {
	for range 3 {
		if resp, err := client.Get(u); err != nil || !slices.Contains([]int{400, 500}, resp.StatusCode) { // want "no further attempt"
			return
		}
		pause()
	}
}

type verdict int

const (
	done verdict = iota
	again
)

func judge(code int) verdict {
	if code/100 == 2 {
		return done
	}
	return again
}

func classifier(u string) {
	for range 3 {
		if resp, err := client.Get(u); err != nil || judge(resp.StatusCode) == done { // want "no further attempt"
			return
		}
		pause()
	}
}

func serverErrorsAndPassingStates(u string) {
	for range 3 {
		resp, err := client.Get(u)
		if err != nil {
			return
		}
		switch c := resp.StatusCode; {
		case c == 408, c == 409, c == 421, c == 423, c == 425, c == 429, c >= 500:
			pause()
		default:
			return
		}
	}
}

func byStatusText(u string) {
	for range 3 {
		if resp, err := client.Get(u); err == nil && !strings.HasPrefix(resp.Status, "5") {
			return
		}
		pause()
	}
}

var passing = map[int]struct{}{502: {}, 504: {}}

func setTable(u string) {
	for range 3 {
		resp, err := client.Get(u)
		if err != nil {
			return
		}
		if _, ok := passing[resp.StatusCode]; !ok {
			return
		}
		pause()
	}
}

func forbiddenByRateLimit(u string) {
	for range 3 {
		resp, err := client.Get(u)
		if err != nil || resp.StatusCode != 403 || resp.Header.Get("X-RateLimit-Remaining") != "0" {
			return
		}
		pause()
	}
}

func waitsToAppear(u string) {
	for range 30 {
		if resp, err := client.Head(u); err != nil || resp.StatusCode != http.StatusNotFound {
			return
		}
		pause()
	}
}

func transportErrorsAlone(u string) error {
	resp, err := client.Get(u)
	for i := 0; err != nil && i < 3; i++ {
		pause()
		resp, err = client.Get(u)
	}
	if err == nil && resp.StatusCode != 200 {
		return errors.New(resp.Status)
	}
	return err
}

func readinessProbe(base string) {
	for range 30 {
		if resp, err := client.Get(base + "/healthz"); err == nil && resp.StatusCode == 200 {
			return
		}
		pause()
	}
}

func AfterNewCredentials(u string, token func() string) {
	req, _ := http.NewRequest("GET", u, nil)
	for range 2 {
		if resp, err := client.Do(req); err != nil || resp.StatusCode != 401 {
			return
		}
		req.Header.Set("Authorization", token())
	}
}

func sameCredentials(u, token string) {
	req, _ := http.NewRequest("GET", u, nil)
	req.Header.Set("Authorization", token)
	for range 3 {
		if resp, err := client.Do(req); err != nil || resp.StatusCode != 401 { // want "no further attempt"
			return
		}
		pause()
	}
}

func HiddenClassifier(u string, retryable func(*http.Response) bool) {
	for range 3 {
		if resp, err := client.Get(u); err == nil && (resp.StatusCode == 200 || !retryable(resp)) {
			return
		}
		pause()
	}
}

func awaitsApproval(u string) {
	for range 60 {
		if resp, err := client.Get(u); err != nil || resp.StatusCode != 400 {
			return
		}
		pause()
	}
}
