package retry4xx

import (
	"testing"
	"time"

	"github.com/retrylint/retrylint/retrykit/retrytest"
)

func TestAnEarlyStopTakesTheLoopsOwnWayOut(t *testing.T) {
	against(t, "ship", statuses(400), func(t *testing.T, server *retrytest.Server) {
		var s shipper
		start := time.Now()
		err := s.ship(server.URL)
		if s != (shipper{dropped: 1}) || err.Error() != "shipper: 400 Bad Request" || time.Since(start) > 0 {
			t.Errorf("%+v and error %v after %v", s, err, time.Since(start))
		}
	})
}
