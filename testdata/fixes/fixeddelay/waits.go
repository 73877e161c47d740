package fixeddelay

import (
	"context"
	"time"
)

func Sleep(url string) (err error) {
	for range 4 {
		if err = touch(url); err == nil {
			return nil
		}
		time.Sleep(2 * time.Second) // let it recover
	}
	return err
}

func Timer(url string) error {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for attempt := 1; ; attempt++ {
		<-timer.C
		err := touch(url)
		if err == nil || attempt == 4 {
			return err
		}
		timer.Reset(2 * time.Second)
	}
}

func Ticker(url string) error {
	ticker := time.NewTicker(2 * time.Second)
	defer ticker.Stop()
	for attempt := 1; ; attempt++ {
		if err := touch(url); err == nil || attempt == 4 {
			return err
		}
		<-ticker.C
	}
}

// nap has other uses, so the jitter goes to its caller.
func nap(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func GeneralHelper(url string) error { return generalHelper(context.Background(), url) }

func generalHelper(ctx context.Context, url string) error {
	for attempt := 1; ; attempt++ {
		if err := ping(ctx, url); err == nil || attempt == 4 {
			return err
		}
		if err := nap(ctx, 2*time.Second); err != nil {
			return err
		}
	}
}

func again(attempt int, err error) bool {
	if err == nil || attempt == 4 {
		return false
	}
	time.Sleep(2 * time.Second)
	return true
}

func Classifier(url string) error {
	for attempt := 1; ; attempt++ {
		if err := touch(url); !again(attempt, err) {
			return err
		}
	}
}

func SameClassifier(url string) error {
	attempt := 0
retry:
	attempt++
	err := touch(url)
	if again(attempt, err) {
		goto retry
	}
	return err
}
