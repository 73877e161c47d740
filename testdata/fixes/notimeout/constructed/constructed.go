package constructed

import (
	"io"
	"net/http"

	"example.com/fixes/notimeout/api"
)

type Service struct{ client *http.Client }

func New() *Service {
	client := api.NewClient()
	return &Service{client: client}
}

func (s *Service) Read(url string) ([]byte, error) {
	resp, err := s.client.Get(url)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	return io.ReadAll(resp.Body)
}

func Open(url string) (*http.Response, error) {
	client := api.NewClient()
	return client.Get(url)
}
