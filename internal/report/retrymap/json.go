package retrymap

import (
	"encoding/json"
	"io"
)

// WriteJSON writes the map as one JSON object.
func (m *Map) WriteJSON(w io.Writer) error {
	enc := json.NewEncoder(w)
	enc.SetIndent("", "  ")
	return enc.Encode(struct {
		Retries []*row `json:"retries"`
	}{m.rows})
}
