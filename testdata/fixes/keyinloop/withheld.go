package keyinloop

import (
	"crypto/rand"
	"net/http"
	"strings"
)

func OneLoopForAllItems(url string, items []string) {
	for i, failures := 0, 0; i < len(items) && failures < 3; {
		req, _ := http.NewRequest(http.MethodPost, url, strings.NewReader(items[i]))
		req.Header.Set("Idempotency-Key", rand.Text()) // no fix
		if !answered(client.Do(req)) {
			failures++
			pause()
			continue
		}
		i++
	}
}
