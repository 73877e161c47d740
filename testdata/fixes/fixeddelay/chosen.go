package fixeddelay

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"
)

type pacing struct{ Jitter bool }

func (p pacing) wait() time.Duration {
	if p.Jitter {
		return time.Second + rand.N(time.Second)
	}
	return time.Second
}

// TurnsJitterOff has chosen an exact wait.
func TurnsJitterOff(url string) (err error) {
	p := pacing{Jitter: false}
	for range 3 {
		if err = touch(url); err == nil {
			return nil
		}
		time.Sleep(p.wait()) // no fix
	}
	return err
}

func waitAfter(status, attempt int) time.Duration {
	if status == http.StatusTooManyRequests {
		return time.Minute
	}
	return min(time.Second<<attempt, time.Minute)
}

// SitsOutTheWindow may wait neither longer than its maximum, nor less than the server's window.
func SitsOutTheWindow(url string) error {
	for attempt := range 3 {
		resp, err := client.Get(url)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode < 500 && resp.StatusCode != http.StatusTooManyRequests {
			return nil
		}
		time.Sleep(waitAfter(resp.StatusCode, attempt)) // no fix
	}
	return fmt.Errorf("%s still fails", url)
}
