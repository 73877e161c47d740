package bodyleak

import (
	"bufio"
	"errors"
	"io"
	"net/http"
	"time"
)

var errDown = errors.New("down")

func beforeContinue(url string) ([]byte, error) {
	for range 3 {
		resp, err := client.Get(url)
		if err != nil {
			return nil, err
		}
		if resp.StatusCode >= 500 {
			time.Sleep(pause())
			continue
		}
		defer resp.Body.Close()
		return io.ReadAll(resp.Body)
	}
	return nil, errDown
}

// Its wait has no jitter and it retries a 404, so other fixes edit it too.
func eitherFailure(url string) ([]byte, error) {
	for range 3 {
		resp, err := client.Get(url)
		if err == nil && resp.StatusCode == http.StatusOK {
			defer resp.Body.Close()
			return io.ReadAll(resp.Body)
		}
		time.Sleep(time.Second)
	}
	return nil, errDown
}

func keepsTheLast(url string) (resp *http.Response, err error) {
	for range 3 {
		resp, err = client.Get(url)
		if err == nil && resp.StatusCode < 500 {
			break
		}
		time.Sleep(pause())
	}
	return resp, err
}

func declaredAbove(url string) (*http.Response, error) {
	var resp *http.Response
	var err error
	for range 3 {
		resp, err = client.Get(url)
		if err == nil && resp.StatusCode < 500 {
			return resp, nil
		}
		time.Sleep(pause())
	}
	return nil, errors.Join(io.ErrNoProgress, err)
}

func byRecursion(url string, left int) (*http.Response, error) {
	resp, err := client.Get(url)
	if err == nil && resp.StatusCode >= 500 && left > 0 {
		time.Sleep(pause())
		return byRecursion(url, left-1)
	}
	return resp, err
}

func read(url string) ([]byte, error) {
	resp, err := client.Get(url)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode >= 500 {
		return nil, errDown
	}
	defer resp.Body.Close()
	return io.ReadAll(resp.Body)
}

func lateDefer(url string) (text []byte, err error) {
	for range 3 {
		if text, err = read(url); err == nil {
			break
		}
		time.Sleep(pause())
	}
	return text, err
}

func open(url string) (*http.Response, error) {
	resp, err := client.Get(url)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode >= 500 {
		return nil, errDown
	}
	return resp, nil
}

func handsOnSuccess(url string) (resp *http.Response, err error) {
	for range 3 {
		if resp, err = open(url); err == nil {
			break
		}
		time.Sleep(pause())
	}
	return resp, err
}

func underAnotherName(url string) (last *http.Response, err error) {
	for range 3 {
		resp, err := client.Get(url) // no fix
		if err != nil {
			return nil, err
		}
		if last = resp; resp.StatusCode < 500 {
			break
		}
		time.Sleep(pause())
	}
	return last, nil
}

func throughAWrapper(url string) (string, error) {
	var last *bufio.Reader
	for range 3 {
		resp, err := client.Get(url) // no fix
		if err != nil {
			return "", err
		}
		if resp.StatusCode < 500 {
			return "", resp.Body.Close()
		}
		last = bufio.NewReader(resp.Body)
		time.Sleep(pause())
	}
	return last.ReadString('\n')
}
