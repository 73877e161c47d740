package wild

import (
	"errors"
	"net"
	"net/http"
	"strings"
)

func allButOneCode(u string) bool {
	for range 3 {
		e := call(u) // want `\(retry4xx\)`
		if e == nil || e.Reason == "quota" {
			return e == nil
		}
		jitter()
	}
	return false
}

func oneCodeAlone(u string) bool {
	for range 3 {
		e := call(u)
		if e == nil || e.Reason != "busy" {
			return e == nil
		}
		jitter()
	}
	return false
}

func tidy(s *string) { *s = strings.TrimSpace(*s) }

func checkedAgain(u, kind string) error {
	tidy(&u)
	if kind == "" {
		return errors.New("no kind")
	}
	if ping(u) != nil {
		jitter()
		return checkedAgain(u, kind) // want `\(unboundedloop\)`
	}
	return nil
}

type link struct {
	addr string
	conn net.Conn
}

func (l *link) connect() (err error) {
	if l.conn == nil {
		l.conn, err = net.Dial("tcp", l.addr)
	}
	return err
}

func (l *link) write(data []byte) (again bool, err error) {
	if err := l.connect(); err != nil {
		return false, err
	}
	if l.conn == nil {
		return false, errors.New("closed")
	}
	if _, err := l.conn.Write(data); err != nil {
		l.conn = nil
		return true, err
	}
	return false, nil
}

func (l *link) Send(data []byte) error {
	for range 3 { // want `no wait.*\(fixeddelay\)`
		if again, err := l.write(data); !again {
			return err
		}
	}
	return errors.New("gave up")
}

// A Session adds the same headers to all its requests, so none of them is a key.
type Session struct {
	Headers    http.Header
	httpClient *http.Client
}

func NewSession() *Session { return &Session{httpClient: client} }

func (s *Session) Order(u string) error {
	for range 3 {
		req, _ := http.NewRequest(http.MethodPost, u+"/orders", nil)
		for name, values := range s.Headers {
			req.Header[name] = values
		}
		if resp, err := s.httpClient.Do(req); err == nil { // want `\(nokey\)`
			return resp.Body.Close()
		}
		jitter()
	}
	return errors.New("gave up")
}
