package poll

import (
	"encoding/json"
	"net/http"
)

func Trades(address string, trades chan<- float64) error {
	resp, err := http.Get(address + "/trades") // no fix
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	for messages := json.NewDecoder(resp.Body); ; {
		var price float64
		if err := messages.Decode(&price); err != nil {
			return err
		}
		trades <- price
	}
}
