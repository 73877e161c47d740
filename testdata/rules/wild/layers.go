package wild

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"strings"
	"time"
)

var bounded = &http.Client{Timeout: time.Second}

// A Fault is the only kind of error that a Part returns.
type Fault struct{ Code int }

func (f *Fault) Error() string { return fmt.Sprint(f.Code) }

// A Part is sent by code out of sight.
type Part interface{ Send() *Fault }

func OwnErrorType(p Part) (fault *Fault) {
	for range 3 {
		if fault = p.Send(); fault == nil {
			break
		}
		time.Sleep(time.Second) // want `no jitter.*\(fixeddelay\)`
	}
	return fault
}

// An Agent has one implementation.
type Agent interface{ Submit(url string) error }

type httpAgent struct{}

func (httpAgent) Submit(url string) error {
	resp, err := bounded.Post(url, "text/plain", nil)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

func ThroughAgent(a Agent, url string) (err error) {
	for range 3 {
		if err = a.Submit(url); err == nil { // want `\(nokey\)`
			break
		}
		jitter()
	}
	return err
}

func roundRobin(hosts []string) net.Conn {
	for i := 0; ; i++ { // want `\(unboundedloop\)`
		if conn, err := net.Dial("tcp", hosts[i%len(hosts)]); err == nil {
			return conn
		}
		jitter()
	}
}

func tellsItsCount(url string) (err error) {
	for i := range 3 {
		var resp *http.Response
		if resp, err = bounded.Post(url+"/orders", "text/plain", bytes.NewReader(fmt.Appendf(nil, "attempt %d", i))); err == nil { // want `\(nokey\)`
			return resp.Body.Close()
		}
		jitter()
	}
	return err
}

func trimmedRead(base, id string) (err error) {
	for range 3 {
		if err = (httpAgent{}).Submit(base + "/" + strings.TrimLeft("/jobs/"+id+"/search", "/")); err == nil {
			break
		}
		jitter()
	}
	return err
}

func waitsForOneErrorOnly(addr string) (conn net.Conn, err error) {
	for range 3 { // want `no wait.*\(fixeddelay\)`
		if conn, err = net.Dial("tcp", addr); err == nil {
			break
		}
		if strings.HasPrefix(err.Error(), "verification") {
			jitter()
		}
	}
	return conn, err
}

func paced(url string) error {
	time.Sleep(time.Millisecond)
	return ping(url)
}

func pacedWithin(url string) {
	for i := 0; i < 3 && paced(url) != nil; i++ {
		time.Sleep(time.Second) // want `no jitter.*\(fixeddelay\)`
	}
}

func patient(ctx context.Context, addr string) error {
	for range 3 {
		if conn, err := net.Dial("tcp", addr); err == nil {
			return conn.Close()
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(rand.N(5 * time.Second)):
		}
	}
	return errors.New("no connection")
}

func BriefAroundPatient(ctx context.Context, addr string) (err error) {
	for range 3 {
		if err = patient(ctx, addr); err == nil { // want `\(nestedretry\)`
			break
		}
		time.Sleep(rand.N(100 * time.Millisecond))
	}
	return err
}

// An SDK shares one struct among its services.
type SDK struct {
	pause  time.Duration
	common service
	Users  *Users
}

type service struct{ sdk *SDK }

// Users is one of them.
type Users service

func NewSDK() *SDK {
	sdk := &SDK{pause: time.Second}
	sdk.common.sdk = sdk
	sdk.Users = (*Users)(&sdk.common)
	return sdk
}

func (u *Users) Get(url string) {
	for i := 0; i < 3 && ping(url) != nil; i++ {
		time.Sleep(u.sdk.pause) // want `no jitter.*\(fixeddelay\)`
	}
}

// A Form is made anew for each attempt.
type Form interface{ Reset() }

func ResetsItsForm(form Form, addr string) (conn net.Conn, err error) {
	for range 3 { // want `no wait.*\(fixeddelay\)`
		if conn, err = net.Dial("tcp", addr); err == nil {
			break
		}
		form.Reset()
	}
	return conn, err
}

var errAbsent = errors.New("absent")

func lookFor(addr string, names []string) error {
	if _, err := net.LookupHost(addr); err != nil {
		return err
	}
	if len(names) == 0 {
		return errAbsent
	}
	return nil
}

func AwaitsItsOwnSignal(addr string, names []string) (err error) {
	for range 60 {
		if err = lookFor(addr, names); !errors.Is(err, errAbsent) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}
