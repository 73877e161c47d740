package lookalikes

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log"
	"net"
	"time"
)

func work(u string, jobs <-chan []byte) {
	for job := range jobs {
		if _, err := send("POST", u, job); err != nil {
			time.Sleep(time.Second)
		}
	}
}

func Heartbeat(ctx context.Context, u string) {
	t := time.NewTicker(time.Minute)
	defer t.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-t.C:
			if _, err := send("POST", u, nil); err != nil {
				continue
			}
			log.Print("alive")
		}
	}
}

func watch(u string, changed func([]byte)) {
	var last []byte
	for {
		now, err := send("GET", u, nil)
		if err != nil {
			time.Sleep(5 * time.Second)
			continue
		}
		if !bytes.Equal(now, last) {
			changed(now)
		}
		last = now
		time.Sleep(time.Minute)
	}
}

func stayConnected(addr string, out io.Writer) {
	for {
		conn, err := net.Dial("tcp", addr)
		if err != nil {
			time.Sleep(3 * time.Second)
			continue
		}
		io.Copy(out, conn)
		conn.Close()
	}
}

func serve(l net.Listener, handle func(net.Conn)) {
	for {
		conn, err := l.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			time.Sleep(5 * time.Millisecond)
			continue
		}
		go handle(conn)
	}
}

func deliver(u string, jobs <-chan []byte) {
	for job := range jobs {
	again: // want "for as long as"
		if _, err := send("POST", u, job); err != nil { // want "no idempotency key" "no further attempt"
			time.Sleep(time.Second) // want "no jitter"
			goto again
		}
	}
}

func report(u string) {
	for range time.Tick(time.Hour) {
		for try := 0; try < 3; try++ { // want "no wait"
			if _, err := send("PUT", u, nil); err == nil { // want "no further attempt"
				break
			}
		}
	}
}

func tail(addr string, out io.Writer) {
	for {
		var conn net.Conn
		var err error
		for range 5 {
			if conn, err = net.Dial("tcp", addr); err == nil {
				break
			}
			time.Sleep(time.Second) // want "no jitter"
		}
		if err != nil {
			return
		}
		io.Copy(out, conn)
	}
}

func relay(l net.Listener, upstream string) {
	for {
		in, err := l.Accept()
		if err != nil {
			return
		}
		go func() {
			for { // want "no wait" "for as long as"
				if out, err := net.Dial("tcp", upstream); err == nil {
					io.Copy(out, in)
					return
				}
			}
		}()
	}
}
