// Package queues has retries whose item of work leaves the loop before it comes back, and the workers that resemble them.
package queues

import (
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"time"
)

var client = &http.Client{Timeout: time.Second}

type job struct {
	addr  string
	tries int
}

func knock(addr string) error {
	conn, err := net.DialTimeout("tcp", addr, time.Second)
	if err != nil {
		return err
	}
	return conn.Close()
}

func jitter() { time.Sleep(rand.N(time.Second)) }

var ordinals = []string{"first", "second", "third"}

func LogsAnElement(addr string) {
	for i := 0; i < 3; i++ { // want `no wait.*\(fixeddelay\)`
		log.Print(ordinals[i] + " attempt")
		if knock(addr) == nil {
			return
		}
	}
}

func FallsBackInEachAttempt(front, back string) {
	for range 3 {
		if knock(front) == nil || knock(back) == nil {
			return
		}
		time.Sleep(time.Second) // want `\(fixeddelay\)`
	}
}

func ExpectsARefusal(addr string) {
	for range 3 {
		if knock(addr) == nil {
			log.Fatal("the port is open")
		}
	}
}
