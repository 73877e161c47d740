package wild

import (
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"os"
	"time"
)

func DownloadsWhatIsAbsent(url, file string, left int) {
	if _, err := os.Stat(file); err == nil || left == 0 {
		return
	}
	resp, err := bounded.Get(url)
	if err != nil {
		DownloadsWhatIsAbsent(url, file, left-1) // want `no wait.*\(fixeddelay\)`
		return
	}
	resp.Body.Close()
}

var agents = []string{"Mozilla/5.0", "Opera/9.80"}

func anyAgent() string { return agents[rand.IntN(len(agents))] }

func submit(req *http.Request) error {
	resp, err := bounded.Do(req)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

func ChangesItsAgent(url string) (err error) {
	for range 3 { // want `no wait.*\(fixeddelay\)`
		req, _ := http.NewRequest(http.MethodGet, url, nil)
		req.Header.Set("User-Agent", anyAgent())
		if err = submit(req); err == nil {
			break
		}
	}
	return err
}

func UploadsWhatIsThere(url, file string) error {
	for { // want `for as long as it fails.*\(unboundedloop\)`
		if _, err := os.Stat(file); err != nil {
			return err
		}
		resp, err := bounded.Get(url)
		if err == nil {
			return resp.Body.Close()
		}
		time.Sleep(rand.N(time.Second))
	}
}

func FallsBackOnAnotherAgent(req *http.Request) (*http.Response, error) {
	for browser := false; ; browser = true {
		resp, err := bounded.Do(req)
		if err != nil || resp.StatusCode != http.StatusForbidden || browser {
			return resp, err
		}
		resp.Body.Close()
		req.Header.Set("User-Agent", "Mozilla/5.0")
	}
}

func StopsOnSomeCodes(url string) {
	for range 5 {
		if resp, err := bounded.Get(url); err == nil {
			var reply struct{ Code int }
			_ = json.NewDecoder(resp.Body).Decode(&reply)
			resp.Body.Close()
			if reply.Code == 0 || reply.Code >= 400 && reply.Code < 500 {
				return
			}
		}
		time.Sleep(time.Second) // want `no jitter.*\(fixeddelay\)`
	}
}
