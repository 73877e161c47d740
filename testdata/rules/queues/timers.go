package queues

import (
	"log"
	"time"
)

func ByATimer(addr string) {
	if knock(addr) != nil {
		time.AfterFunc(time.Second, func() { ByATimer(addr) }) // want `\(fixeddelay\)` `\(unboundedloop\)`
	}
}

type link struct{ addr string }

func (l *link) Connect(tries int) {
	if knock(l.addr) != nil && tries < 5 {
		go func() {
			time.Sleep(time.Second) // want `\(fixeddelay\)`
			l.Connect(tries + 1)
		}()
	}
}

func (l *link) Beat() {
	if knock(l.addr) != nil {
		log.Print("down")
	}
	time.AfterFunc(time.Second, l.Beat)
}

func WokenByATimer(addr string) (err error) {
	for range 3 {
		if err = knock(addr); err == nil {
			break
		}
		awake := make(chan struct{})
		time.AfterFunc(time.Second, func() { close(awake) }) // want `\(fixeddelay\)`
		<-awake
	}
	return err
}
