package lookalikes

import (
	"bufio"
	"errors"
	"io"
	"iter"
	"log"
	"time"
)

func notifyAll(u string, messages [][]byte) (failed int) {
	for _, m := range messages {
		if _, err := send("POST", u, m); err != nil {
			failed++
			time.Sleep(time.Second)
			continue
		}
	}
	return failed
}

func shipLines(u string, r io.Reader) {
	for sc := bufio.NewScanner(r); sc.Scan(); {
		if _, err := send("POST", u, sc.Bytes()); err != nil {
			log.Print(err)
		}
	}
}

func drain(u string, queue [][]byte) (errs []error) {
	for len(queue) > 0 {
		var next []byte
		next, queue = queue[0], queue[1:]
		if _, err := send("POST", u, next); err != nil {
			errs = append(errs, err)
		}
	}
	return errs
}

func removeEach(urls []string) error {
	if len(urls) == 0 {
		return nil
	}
	_, err := send("DELETE", urls[0], nil)
	return errors.Join(err, removeEach(urls[1:]))
}

func notifyAllTwice(u string, messages iter.Seq[[]byte]) {
	for m := range messages {
		for range 2 { // want "no wait"
			if _, err := send("POST", u, m); err == nil { // want "no idempotency key" "no further attempt"
				break
			}
		}
	}
}

func refuse(u string) error {
	_, _ = send("DELETE", u, nil)
	return errors.New("the message is empty")
}

// The error of refuse is made whatever the reply, so it is no failure of the request.
func refuseAll(u string, count int) {
	for i := 0; i < count; i++ {
		_ = refuse(u)
	}
}
