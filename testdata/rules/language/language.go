// Package language has retries that are written with the less usual parts of Go.
package language

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"
)

const orders = "https://shop.example.com/v1/orders"

var client = &http.Client{Timeout: 10 * time.Second}

func pause() { time.Sleep(rand.N(time.Second)) }

func place() error {
	resp, err := client.Post(orders, "", nil)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

type order struct{}

func (*order) Place() error { return place() }

func insist[P interface{ Place() error }](p P) (err error) {
	for range 3 {
		if err = p.Place(); err == nil { // want `\(nokey\)`
			break
		}
		pause()
	}
	return err
}

func CallsAMethodOfATypeParameter() error {
	return insist(&order{})
}

func CallsItselfFromADefer(left int) (err error) {
	defer func() {
		if err != nil && left > 0 {
			pause()
			err = CallsItselfFromADefer(left - 1)
		}
	}()
	return place() // want `\(nokey\)`
}

func mustPlace() {
	if err := place(); err != nil {
		panic(err)
	}
}

func guarded() (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("placing the order: %v", cause)
		}
	}()
	mustPlace()
	return nil
}

func RetriesARecoveredPanic() (err error) {
	for range 3 {
		if err = guarded(); err == nil { // want `\(nokey\)`
			break
		}
		pause()
	}
	return err
}

type shopClient http.Client

var shop = &shopClient{Timeout: 10 * time.Second}

func HasATimeoutInADefinedType() (err error) {
	for range 3 {
		var resp *http.Response
		if resp, err = (*http.Client)(shop).Get(orders); err == nil {
			return resp.Body.Close()
		}
		pause()
	}
	return err
}
