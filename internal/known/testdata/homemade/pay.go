package homemade

import (
	"example.com/known/homemade/retrykit"
	"example.com/known/web"
)

func Pay(url string) error {
	return retrykit.Do(func() error { return web.Post(url+"/v1/charges", nil) }) // want `\(nokey\)`
}
