package queues

import (
	"context"
	"log"
	"time"
)

func PutBack(urls chan string) {
	for url := range urls { // want `no wait.*\(fixeddelay\)` `\(unboundedloop\)`
		resp, err := client.Post(url+"/v1/charges", "", nil) // want `\(nokey\)`
		if err != nil {
			urls <- url
			continue
		}
		resp.Body.Close()
	}
}

func PutBackWithACap(jobs chan job) {
	for {
		j := <-jobs
		if knock(j.addr) == nil {
			continue
		}
		if j.tries++; j.tries < 3 {
			time.Sleep(time.Second) // want `\(fixeddelay\)`
			jobs <- j
		}
	}
}

type pump struct {
	fresh, failed chan *job
	quit          chan struct{}
}

func (p *pump) PutBackUnlessFull() {
	for { // want `no wait.*\(fixeddelay\)`
		var j *job
		select {
		case <-p.quit:
			return
		case j = <-p.fresh:
		case j = <-p.failed:
		}
		if knock(j.addr) != nil {
			select {
			case p.failed <- j:
			default:
				log.Print("dropped")
			}
		}
	}
}

func PutBackByAGoroutine(jobs chan job) {
	for j := range jobs { // want `\(unboundedloop\)`
		if knock(j.addr) != nil {
			go func() { // want `\(fixeddelay\)`
				time.Sleep(time.Second)
				jobs <- j
			}()
		}
	}
}

func PutBackByATimer(ctx context.Context, jobs chan job) {
	for {
		select {
		case <-ctx.Done():
			return
		case j := <-jobs:
			if knock(j.addr) != nil {
				time.AfterFunc(time.Second, func() { jobs <- j }) // want `\(fixeddelay\)`
			}
		}
	}
}

func HoldsOn(jobs <-chan *job) {
	var j *job
	for { // want `\(unboundedloop\)`
		if j == nil {
			j = <-jobs
		}
		if knock(j.addr) != nil {
			jitter()
			continue
		}
		j = nil
	}
}

func SendsToAnotherQueue(jobs <-chan job, dead chan<- job) {
	for j := range jobs {
		if knock(j.addr) != nil {
			time.Sleep(time.Second)
			dead <- j
		}
	}
}

func ChecksEachInTurn(jobs chan job) {
	for j := range jobs {
		if knock(j.addr) != nil {
			log.Print("down")
		}
		time.Sleep(time.Second)
		jobs <- j
	}
}

func FlushesOnEachTick(addrs <-chan string) {
	var last string
	tick := time.Tick(time.Second)
	for {
		select {
		case last = <-addrs:
		case <-tick:
			if knock(last) == nil {
				last = ""
			}
		}
	}
}

func WakesItself(addr string, wake chan struct{}) {
	for range wake {
		if knock(addr) != nil {
			time.Sleep(time.Second)
		}
	}
}

func SkipsSomeItems(jobs chan job, wanted func(job) bool) {
	for { // want `\(unboundedloop\)`
		j := <-jobs
		if !wanted(j) {
			continue
		}
		if knock(j.addr) != nil {
			time.Sleep(time.Second) // want `\(fixeddelay\)`
			jobs <- j
		}
	}
}
