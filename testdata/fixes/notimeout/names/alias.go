package names

import web "net/http" // one import and no block

func Alias(url string) (*web.Response, error) {
	return web.Get(url)
}
