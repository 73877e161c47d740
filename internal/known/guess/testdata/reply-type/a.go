package a

import (
	"time"
)

type Response struct{ Temporary bool }

type Queue interface {
	Submit(job string) (*Response, error)
}

func Submit(queue Queue, job string) (err error) {
	for range 3 {
		var resp *Response
		if resp, err = queue.Submit(job); err == nil || resp == nil || !resp.Temporary {
			break
		}
		time.Sleep(time.Second) // want `\(fixeddelay\)`
	}
	return err
}
