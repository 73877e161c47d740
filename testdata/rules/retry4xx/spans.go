package retry4xx

import "slices"

var spans = [][2]int{{408, 429}, {500, 599}}

func spanHoldsTooMuch(u string) {
	for range 3 {
		resp, err := client.Get(u) // want "after 410 or 422"
		if err != nil || !slices.ContainsFunc(spans, func(s [2]int) bool { return s[0] <= resp.StatusCode && resp.StatusCode <= s[1] }) {
			return
		}
		pause()
	}
}
