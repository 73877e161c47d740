package retrykit

import "net/http"

// Keyed returns a shallow copy of c that sends key as the Idempotency-Key of
// each POST or PATCH that has no key. Use it for the attempts of one operation
// only, and with a server that honours the header. A nil c stands for
// [http.DefaultClient]. After a redirect, another host gets a key derived from this one.
//
// The copy sends no more requests than c would. To that end it spells the
// header in lower case, so a RoundTripper inside c finds it at
// Header["idempotency-key"] and not by Header.Get. Servers see no difference.
func Keyed(key string, c *http.Client) *http.Client {
	keyed := copyClient(c)
	keyed.Transport = &keyedTransport{inner{keyed.Transport}, key}
	return keyed
}

type keyedTransport struct {
	inner
	key string
}

func (t *keyedTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	return t.transport().RoundTrip(KeyedRequest(t.key, req))
}

func (t *keyedTransport) bounded() bool { return isBounded(t.next) }
