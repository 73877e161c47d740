package nestedretry

import (
	"errors"
	"log"
	"net"
	"net/http"
	"time"

	"example.com/rules/nestedretry/stock"
)

func aroundAnotherPackage(u string) {
	for i := 0; i < 3 && stock.Level(client, u) != nil; i++ { // want "3 x 4 = 12"
		pause()
	}
}

func aroundTransport(u string) {
	c := &http.Client{Timeout: time.Minute, Transport: stock.Transport{Tries: 5}}
	for i := 1; i <= 2 && transient(c.Get(u)); i++ { // want "2 x 5 = 10"
		pause()
	}
}

func innerRetriesTurnedOff(u string) {
	c := &http.Client{Timeout: time.Minute, Transport: stock.Transport{Tries: 1}}
	for i := 0; i < 3 && transient(c.Get(u)); i++ {
		pause()
	}
}

func UnknownCount(u string, tries int) {
	for i := 0; i < tries && stock.Level(client, u) != nil; i++ { // want "again further in"
		pause()
	}
}

func throttled(u string) error {
	for range 4 {
		resp, err := client.Get(u)
		if err != nil {
			return err
		}
		if resp.StatusCode != 429 {
			break
		}
		pause()
	}
	return nil
}

func eachRetriesADifferentFailure(u string) {
	for i := 0; i < 3 && throttled(u) != nil; i++ {
		pause()
	}
}

var errGaveUp = errors.New("gave up")

func persistent(u string) error {
	for range 4 {
		if fetch(u) == nil {
			return nil
		}
		pause()
	}
	return errGaveUp
}

func stopsWhenInnerGaveUp(u string) {
	for range 3 {
		if err := persistent(u); err == nil || err == errGaveUp {
			return
		}
		pause()
	}
}

func batchOfRetries(urls []string) {
	for _, u := range urls {
		if stock.Level(client, u) != nil {
			continue
		}
		log.Print(u)
	}
}

func oneAfterTheOther(a, b string) {
	stock.Level(client, a)
	for i := 0; i < 3 && fetch(b) != nil; i++ {
		pause()
	}
}

func connect(addr string) (net.Conn, error) {
	conn, err := net.Dial("tcp", addr)
	for i := 0; err != nil && i < 2; i++ {
		pause()
		conn, err = net.Dial("tcp", addr)
	}
	return conn, err
}

func aroundLoopWithFirstCallAboveIt(addr string) {
	for range 4 {
		if _, err := connect(addr); err == nil { // want "4 x 3 = 12"
			return
		}
		pause()
	}
}
