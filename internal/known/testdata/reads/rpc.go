package reads

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"example.com/known/web"
)

type call struct {
	Version string `json:"jsonrpc"`
	Method  string `json:"method"`
	Params  []any  `json:"params"`
}

func marshalled(url string, request any) error {
	body, _ := json.Marshal(request)
	return web.Post(url, bytes.NewReader(body))
}

func encoded(url string, request any) error {
	var body bytes.Buffer
	_ = json.NewEncoder(&body).Encode(request)
	return web.Post(url, &body)
}

func JSONRPC(url, account string) {
	balance := call{"2.0", "eth_getBalance", []any{account}}
	transfer := call{"2.0", "eth_sendTransaction", []any{account}}
	_ = web.Thrice(func() error { return marshalled(url, balance) })
	_ = web.Thrice(func() error { return encoded(url, &balance) })
	_ = web.Thrice(func() error { return marshalled(url, call{Version: "2.0", Method: "eth_blockNumber"}) })
	_ = web.Thrice(func() error { return marshalled(url, []call{balance, balance}) })
	_ = web.Thrice(func() error {
		return web.Post(url, strings.NewReader(fmt.Sprintf(`{"jsonrpc":"2.0","method":"host.get","params":[%q]}`, account)))
	})

	_ = web.Thrice(func() error { return marshalled(url, transfer) })                  // want `\(nokey\)`
	_ = web.Thrice(func() error { return marshalled(url, []call{balance, transfer}) }) // want `\(nokey\)`
}

// A field that is called method does not make a request one of JSON-RPC.
func Webhook(url string) {
	_ = web.Thrice(func() error { return marshalled(url, map[string]string{"method": "GET", "path": "/"}) }) // want `\(nokey\)`
}

func GraphQL(url string, variables map[string]any) {
	_ = web.Thrice(func() error {
		return marshalled(url, map[string]any{"query": "query Viewer { viewer { login } }", "variables": variables})
	})
	_ = web.Thrice(func() error { return encoded(url, struct{ Query string }{"{ viewer { login } }"}) })
	_ = web.Thrice(func() error { return marshalled(url, struct{ Query string }{"mutation { pay }"}) }) // want `\(nokey\)`
}
