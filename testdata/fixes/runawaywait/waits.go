package runawaywait

import (
	"math"
	"math/rand/v2"
	"time"
)

func lateCeiling(url string) (err error) {
	for n := range 80 {
		if err = touch(url); err == nil {
			break
		}
		time.Sleep(time.Second + rand.N(min(time.Second<<n, time.Minute)))
	}
	return err
}

// Its wait has no jitter, so another fix wraps the same expression.
func noCeiling(url string) (err error) {
	for n := 1; n <= 80; n++ {
		if err = touch(url); err == nil {
			break
		}
		time.Sleep(2 * time.Second << (n - 1))
	}
	return err
}

func power(url string) (err error) {
	for n := range 80 {
		if err = touch(url); err == nil {
			break
		}
		time.Sleep(time.Duration(math.Pow(3, float64(n)))*time.Second + pause())
	}
	return err
}

func doubles(url string) (err error) {
	wait := time.Second
	for range 80 {
		if err = touch(url); err == nil {
			break
		}
		time.Sleep(wait + pause())
		wait *= 2
	}
	return err
}

func countsSeconds(url string) (err error) {
	for n, seconds := 0, time.Duration(1); n < 80; n++ {
		if err = touch(url); err == nil {
			break
		}
		time.Sleep(seconds*time.Second + pause())
		seconds = seconds * 2
	}
	return err
}

func again(url string, left int, wait time.Duration) error {
	err := touch(url)
	if err == nil || left == 0 {
		return err
	}
	time.Sleep(wait + pause())
	return again(url, left-1, 2*wait)
}

func byRecursion(url string) error {
	return again(url, 79, time.Second) // no fix
}

func endsByItsWait(url string) error {
	wait := time.Minute
	for {
		err := touch(url)
		if err == nil || wait > 48*time.Hour {
			return err
		}
		time.Sleep(wait + pause())
		wait *= 2 // no fix
	}
}

func endsByItsShift(url string) error {
	for n := 0; ; n++ {
		err := touch(url)
		wait := time.Minute << n // no fix
		if err == nil || 48*time.Hour < wait {
			return err
		}
		time.Sleep(wait + pause())
	}
}

func startsLong(url string) (err error) {
	wait := 2 * time.Hour
	for range 10 {
		if err = touch(url); err == nil {
			break
		}
		time.Sleep(wait + pause())
		wait *= 2 // no fix
	}
	return err
}

func growsWithItsJitter(url string) (err error) {
	wait := time.Second
	for range 30 {
		if err = touch(url); err == nil {
			break
		}
		time.Sleep(wait)
		wait = wait*2 + rand.N(time.Second) // no fix
	}
	return err
}

func narrow(url string) (err error) {
	var ms int32 = 1000
	for range 80 {
		if err = touch(url); err == nil {
			break
		}
		wait := ms
		if wait > 30000 {
			wait = 30000
		}
		time.Sleep(time.Duration(wait)*time.Millisecond + pause())
		ms *= 2
	}
	return err
}
