package queues

import "time"

func ToTheBack(queue []string) {
	for len(queue) > 0 { // want `no wait.*\(fixeddelay\)` `\(unboundedloop\)`
		addr := queue[0]
		queue = queue[1:]
		if knock(addr) != nil {
			queue = append(queue, addr)
		}
	}
}

func InRounds(pending []string) []string {
	for round := 0; round < 3 && len(pending) > 0; round++ {
		var failed []string
		for _, addr := range pending {
			if knock(addr) != nil {
				failed = append(failed, addr)
			}
		}
		pending = failed
		time.Sleep(time.Second) // want `\(fixeddelay\)`
	}
	return pending
}

func ListsTheFailures(addrs []string) (failed []string) {
	for _, addr := range addrs {
		if knock(addr) != nil {
			failed = append(failed, addr)
			time.Sleep(time.Second)
		}
	}
	return failed
}
