package fixeddelay

import "bufio"

// follow hands on each line of a reply that has no end.
func follow(url string, handle func(string)) error {
	resp, err := client.Get(url)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	lines := bufio.NewScanner(resp.Body)
	for lines.Scan() {
		handle(lines.Text())
	}
	return lines.Err()
}

func Resubscribe(url string, handle func(string)) {
	for {
		if follow(url, handle) == nil {
			return
		}
	}
}
