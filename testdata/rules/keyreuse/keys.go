package keyreuse

import (
	"bytes"
	crand "crypto/rand"
	"encoding/base64"
	"fmt"
	"hash/fnv"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"

	"example.com/rules/keyreuse/ledger"
)

func constantKey(u string, order []byte) {
	req, _ := http.NewRequest("POST", u, bytes.NewReader(order))
	req.Header.Set("Idempotency-Key", "orders-v1") // want "duplicate"
	client.Do(req)
}

func madeAboveItemLoop(base string, users []string) {
	key := crand.Text()
	for _, user := range users {
		post(base+"/credits/"+user, key) // want "duplicate"
	}
}

func madeAboveBothLoops(base string, users <-chan string) {
	key := crand.Text()
	for user := range users {
		for i := 0; i < 3 && post(base+"/credits/"+user, key) != nil; i++ { // want "duplicate"
			pause()
		}
	}
}

func sentByAnotherPackage(entries []string) {
	key := crand.Text()
	for _, e := range entries {
		ledger.Append(client, ledger.Entry{Text: e, IdempotencyKey: key}) // want "duplicate"
	}
}

func madePerItem(entries []string) {
	for _, e := range entries {
		ledger.Append(client, ledger.Entry{Text: e, IdempotencyKey: crand.Text()})
	}
}

func sharedPrefix(base string, users []string) {
	run := crand.Text()
	for i, user := range users {
		post(base+"/credits/"+user, run+":"+strconv.Itoa(i))
	}
}

func oneOperationRetried(u string) {
	key := crand.Text()
	for i := 0; i < 3 && post(u, key) != nil; i++ {
		pause()
	}
}

func oneOperationFailsOver(hosts []string) {
	key := crand.Text()
	for _, host := range hosts {
		if post(host+"/orders", key) == nil {
			return
		}
	}
}

func templateOverwritten(entries []string) {
	e := ledger.Entry{IdempotencyKey: "unset"}
	for _, text := range entries {
		e.Text, e.IdempotencyKey = text, crand.Text()
		ledger.Append(client, e)
	}
}

func digestOfItem(base string, users []string) {
	h := fnv.New64a()
	for _, user := range users {
		h.Reset()
		io.WriteString(h, user)
		post(base+"/credits/"+user, strconv.FormatUint(h.Sum64(), 16))
	}
}

type sequence struct{ n atomic.Uint64 }

func (s *sequence) credit(base string, users []string) {
	for _, user := range users {
		post(base+"/credits/"+user, fmt.Sprint("credit-", s.n.Add(1)))
	}
}

func bufferRefilled(base string, users []string) {
	id := make([]byte, 16)
	for _, user := range users {
		crand.Read(id)
		post(base+"/credits/"+user, base64.StdEncoding.EncodeToString(id))
	}
}

func builtPerItem(base string, users []string) {
	for _, user := range users {
		var key strings.Builder
		key.WriteString("credit-")
		key.WriteString(user)
		post(base+"/credits", key.String())
	}
}

func keyLeftOut(text string) { ledger.Append(client, ledger.Entry{Text: text}) }
