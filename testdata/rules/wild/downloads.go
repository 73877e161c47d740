package wild

import (
	"math/rand/v2"
	"net/http"
	"os"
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
		req.Header.Set("User-Agent", agents[rand.IntN(len(agents))])
		if err = submit(req); err == nil {
			break
		}
	}
	return err
}
