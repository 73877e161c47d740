package retrytest_test

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/retrylint/retrylint/retrykit/retrytest"
)

// A retry without a key charges twice when the first reply is lost.
func ExampleNewServer() {
	server := retrytest.NewServer(retrytest.LoseReply(), retrytest.Status(200))
	defer server.Close()

	for range 3 {
		resp, err := http.Post(server.URL, "text/plain", strings.NewReader("100 EUR"))
		if err == nil {
			_ = resp.Body.Close()
			break
		}
	}
	fmt.Println(len(server.Attempts()), "attempts,", server.Work(), "charges")
	// Output: 2 attempts, 2 charges
}
