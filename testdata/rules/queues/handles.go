package queues

import (
	"net"
	"net/http"
	"sync"
	"time"
)

func OnAnyConnection(idle chan net.Conn, frame []byte) {
	for { // want `\(unboundedloop\)`
		conn := <-idle
		if _, err := conn.Write(frame); err == nil {
			idle <- conn
			return
		}
		conn.Close()
		jitter()
	}
}

func OnEachConnection(conns []net.Conn, frame []byte) {
	for _, conn := range conns {
		if _, err := conn.Write(frame); err == nil {
			return
		}
		time.Sleep(time.Second)
	}
}

func InAGoroutine(addr string) (err error) {
	for range 3 { // want `no wait.*\(fixeddelay\)`
		done := make(chan struct{})
		go func() {
			defer close(done)
			err = knock(addr)
		}()
		if <-done; err == nil {
			break
		}
	}
	return err
}

func InAWaitGroup(addr string) (err error) {
	for range 3 { // want `no wait.*\(fixeddelay\)`
		var wg sync.WaitGroup
		wg.Add(1)
		go func() {
			defer wg.Done()
			err = knock(addr)
		}()
		if wg.Wait(); err == nil {
			break
		}
	}
	return err
}

type lender chan *http.Client

func (l lender) post(url string) error {
	c := <-l
	defer func() { l <- c }()
	resp, err := c.Post(url+"/v1/charges", "", nil)
	if err == nil {
		resp.Body.Close()
	}
	return err
}

func WithABorrowedClient(l lender, url string) {
	for range 3 {
		if l.post(url) == nil { // want `\(nokey\)`
			return
		}
		jitter()
	}
}
