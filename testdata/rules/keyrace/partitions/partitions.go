// Each goroutine has a set of its own.
package partitions

type Message struct {
	ID   string
	Body []byte
}

func Start(partitions []chan Message, apply func([]byte) error) {
	for _, in := range partitions {
		go func() {
			seen := map[string]bool{}
			for m := range in {
				if !seen[m.ID] && apply(m.Body) == nil {
					seen[m.ID] = true
				}
			}
		}()
	}
}
