package queues

import (
	"fmt"
	"net"
	"os"
	"strings"
	"time"
)

type session struct {
	conn     net.Conn
	sequence int
	closed   bool
}

func (s *session) request(name string) error {
	s.sequence++
	_, err := s.conn.Write([]byte(fmt.Sprint(s.sequence, name)))
	return err
}

func (s *session) Close() { s.closed = true }

// Each message has a new number, and is the same request. A stop flag is no count that runs out.
func (s *session) Numbered(name string) error {
	for !s.closed {
		if s.request(name) == nil {
			break
		}
		time.Sleep(time.Second) // want `\(fixeddelay\)`
	}
	return nil
}

type hosts interface{ Next() string }

func GoesRoundTheServers(all hosts, quit <-chan struct{}) {
	for knock(all.Next()) != nil {
		select { // want `\(fixeddelay\)`
		case <-quit:
			return
		case <-time.After(time.Second):
		}
	}
}

type selector interface {
	Use(name string)
	Ping() error
}

func TriesEachServerOnce(s selector, names []string) {
	for _, name := range names {
		if s.Use(name); s.Ping() == nil {
			return
		}
		time.Sleep(time.Second)
	}
}

func RefreshesItsAddress(url string) {
	for range 3 { // want `no wait.*\(fixeddelay\)`
		url = strings.TrimSuffix(url, "/")
		if _, err := client.Head(url); err == nil {
			return
		}
	}
}

func die(verbose bool) {
	if verbose {
		fmt.Println("giving up")
	}
	os.Exit(1)
}

func EndsInAHelper(addr string, deadline time.Time, verbose bool) {
	for {
		if time.Now().After(deadline) {
			die(verbose)
		}
		if knock(addr) == nil {
			return
		}
		jitter()
	}
}
