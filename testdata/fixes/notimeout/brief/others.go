package brief

import (
	"context"
	"io"
	"net/http"
)

var (
	files  = &http.Client{}
	direct = &http.Client{}
	tuned  = &http.Client{
		Transport: http.DefaultTransport,
	}
)

func Copy(to io.Writer, url string) error {
	resp, err := files.Get(url)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	_, err = io.Copy(to, resp.Body)
	return err
}

// Status may be given a deadline that is later than any Timeout.
func Status(ctx context.Context, url string) (int, error) {
	req, _ := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	resp, err := direct.Do(req)
	if err != nil {
		return 0, err
	}
	return resp.StatusCode, resp.Body.Close()
}

func StatusNow(url string) (int, error) { return Status(context.Background(), url) }

func Tuned(url string) error {
	resp, err := tuned.Head(url)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}
