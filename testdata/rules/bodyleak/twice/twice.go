// A second retry leads to a leak that its own package has reported.
package twice

import "example.com/rules/bodyleak/twice/inner"

func Check(url string) error {
	for n := 0; ; n++ {
		resp, err := inner.Get(url)
		if err == nil {
			return resp.Body.Close()
		}
		if n == 3 {
			return err
		}
	}
}
