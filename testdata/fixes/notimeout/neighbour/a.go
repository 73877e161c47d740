package neighbour

import (
	"io"
	"net/http"
	"os"
	"time"
)

const requestTimeout = time.Minute

// Read has a limit of its own in sight, which comes before the package's.
func Read(url string, via http.RoundTripper) ([]byte, error) {
	client := http.DefaultClient
	if via != nil {
		client = &http.Client{Transport: via, Timeout: 20 * time.Second}
	}
	resp, err := client.Get(url)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	return io.ReadAll(resp.Body)
}

// Remember writes a file, but reads its reply whole.
func Remember(url, name string) error {
	client := &http.Client{}
	resp, err := client.Get(url)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	if err != nil {
		return err
	}
	return os.WriteFile(name, text, 0o600)
}
