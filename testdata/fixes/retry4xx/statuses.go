package retry4xx

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"example.com/fixes/retry4xx/sdk"
)

type codeError int

func (e codeError) Error() string { return fmt.Sprint("code ", int(e)) }

func coded(url string) error {
	resp, err := client.Get(url)
	if err != nil {
		return err
	}
	resp.Body.Close()
	if resp.StatusCode == http.StatusOK {
		return nil
	}
	return codeError(resp.StatusCode)
}

func NumberAsError(url string) (err error) {
	for range 4 {
		if err = coded(url); err == nil {
			return nil
		}
		time.Sleep(pause())
	}
	return err
}

type Fault struct{ Status int }

func (f *Fault) Error() string { return fmt.Sprint("fault ", f.Status) }

func filled(url string) error {
	resp, err := client.Get(url)
	if err != nil {
		return err
	}
	resp.Body.Close()
	if resp.StatusCode == http.StatusOK {
		return nil
	}
	fault := &Fault{}
	fault.Status = resp.StatusCode
	return fault
}

func FieldSetLater(url string) (err error) {
	for range 4 {
		if err = filled(url); err == nil {
			return nil
		}
		time.Sleep(pause())
	}
	return err
}

func judge(code int) error {
	if code != http.StatusOK {
		return fmt.Errorf("status %d", code)
	}
	return nil
}

func judged(url string) error {
	resp, err := client.Get(url)
	if err != nil {
		return err
	}
	resp.Body.Close()
	return judge(resp.StatusCode)
}

func MadeFromTheCode(url string) (err error) {
	for range 4 {
		if err = judged(url); err == nil {
			return nil
		}
		time.Sleep(pause())
	}
	return err
}

func quoted(url string) error {
	if err := judged(url); err != nil {
		return fmt.Errorf("quoted: %v", err)
	}
	return nil
}

func ChainLost(url string) (err error) {
	for range 4 {
		if err = quoted(url); err == nil {
			return nil
		}
		time.Sleep(pause())
	}
	return err
}

func ImportedError(url string) (err error) {
	for range 4 {
		if err = sdk.Fetch(client, url); err == nil {
			return nil
		}
		time.Sleep(pause())
	}
	return err
}

func ImportedReply(url string) error {
	for range 4 {
		reply, err := sdk.Send(client, url)
		if err == nil && reply.StatusCode() == http.StatusOK {
			return nil
		}
		time.Sleep(pause())
	}
	return errors.New("no reply")
}

type bareStatus int

func (e bareStatus) Error() string { return http.StatusText(int(e)) }

func probeOnce(url string) error {
	resp, err := client.Get(url)
	if err == nil {
		resp.Body.Close()
		if code := resp.StatusCode; code != http.StatusOK {
			err = bareStatus(code)
		}
	}
	return err
}

func LabelledBlock(url string) error {
	n := 0
again:
	{
		err := probeOnce(url)
		if err == nil || n == 3 {
			return err
		}
		time.Sleep(pause())
	}
	n++
	goto again
}
