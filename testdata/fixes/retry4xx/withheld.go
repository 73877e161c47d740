package retry4xx

import (
	"errors"
	"net/http"
	"time"
)

// ErrRefused would no longer equal what refuse returns, if that were wrapped.
var ErrRefused = errors.New("refused")

func refuse(url string) error {
	resp, err := client.Get(url)
	if err != nil {
		return err
	}
	resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return ErrRefused
	}
	return nil
}

func Sentinel(url string) (err error) {
	for range 4 {
		if err = refuse(url); err == nil { // no fix
			return nil
		}
		time.Sleep(pause())
	}
	return err
}

// JudgedByCount would take a break for a success.
func JudgedByCount(url string) error {
	tries := 0
	for ; tries < 4; tries++ {
		if resp, err := client.Get(url); err == nil && resp.Body.Close() == nil && resp.StatusCode == http.StatusOK { // no fix
			break
		}
		time.Sleep(pause())
	}
	return verdict(tries)
}

func verdict(tries int) error {
	if tries == 4 {
		return ErrRefused
	}
	return nil
}

type budget struct{ left int }

func (b *budget) spend() bool {
	b.left--
	return b.left > 0
}

// FailsWithin would take a break for a success too.
func FailsWithin(url string) error {
	b := &budget{4}
	for range 10 {
		if resp, err := client.Get(url); err == nil && resp.Body.Close() == nil && resp.StatusCode == http.StatusOK { // no fix
			break
		}
		if !b.spend() {
			return ErrRefused
		}
		time.Sleep(pause())
	}
	return nil
}
