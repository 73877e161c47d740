package sound

import (
	"bytes"
	"compress/gzip"
	"context"
	crand "crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"
)

type Meta struct {
	IdempotencyKey string `json:"key"`
}

type Charge struct {
	*Meta
	Cents int
}

func KeyInEmbeddedStruct(ctx context.Context, u string, charges []Charge) {
	body, _ := json.Marshal(map[string][]Charge{"charges": charges})
	for range 3 {
		if _, err := call(ctx, "POST", u, bytes.NewReader(body)); err == nil || !rest(ctx) {
			return
		}
	}
}

func KeyInMultipartField(ctx context.Context, u, key string) {
	var buf bytes.Buffer
	w := multipart.NewWriter(&buf)
	w.WriteField("idempotency_key", key)
	w.Close()
	for range 3 {
		if _, err := call(ctx, "POST", u, bytes.NewReader(buf.Bytes())); err == nil || !rest(ctx) {
			return
		}
	}
}

func KeyInCompressedBody(ctx context.Context, u, key string) {
	var buf bytes.Buffer
	zw := gzip.NewWriter(&buf)
	fmt.Fprintf(zw, `{"idempotencyKey":%q}`, key)
	zw.Close()
	for range 3 {
		if _, err := call(ctx, "POST", u, bytes.NewReader(buf.Bytes())); err == nil || !rest(ctx) {
			return
		}
	}
}

type keyKey struct{}

func keyed(ctx context.Context, u string) error {
	req, _ := http.NewRequestWithContext(ctx, "POST", u, nil)
	key, ok := ctx.Value(keyKey{}).(string)
	if !ok {
		key = crand.Text()
	}
	req.Header["Idempotency-Key"] = []string{key}
	_, err := client.Do(req)
	return err
}

func KeyCarriedByContext(ctx context.Context, u string) {
	ctx = context.WithValue(ctx, keyKey{}, crand.Text())
	for i := 0; i < 3 && keyed(ctx, u) != nil && rest(ctx); i++ {
	}
}

type Keys struct{ byOrder map[string]string }

func (k *Keys) of(order string) string {
	key, ok := k.byOrder[order]
	if !ok {
		key = crand.Text()
		k.byOrder[order] = key
	}
	return key
}

func (k *Keys) Pay(ctx context.Context, u, order string) {
	for range 3 {
		if _, err := call(ctx, "POST", u+"?idempotency_key="+k.of(order), nil); err == nil || !rest(ctx) {
			return
		}
	}
}

func NewKeyOnlyAfterRejection(ctx context.Context, u string) {
	key := crand.Text()
	for range 3 {
		resp, err := call(ctx, "POST", u+"?idempotency_key="+key, nil)
		if err == nil && resp.StatusCode != http.StatusConflict || !rest(ctx) {
			return
		}
		if err == nil {
			resp.Body.Close()
			key = crand.Text()
		}
	}
}

func GraphQLQuery(ctx context.Context, base string) {
	for range 3 {
		if _, err := call(ctx, "POST", base+"/graphql", strings.NewReader(`{"query":"query { viewer { login } }"}`)); err == nil || !rest(ctx) {
			return
		}
	}
}

func SearchByJoinedPath(ctx context.Context, base *url.URL) {
	for range 3 {
		if _, err := call(ctx, "POST", base.JoinPath("v2", "search").String(), nil); err == nil || !rest(ctx) {
			return
		}
	}
}

func TokenFromConfiguredURL(ctx context.Context, endpoint string) {
	form := url.Values{"grant_type": {"client_credentials"}}
	for range 3 {
		if _, err := call(ctx, "POST", endpoint, strings.NewReader(form.Encode())); err == nil || !rest(ctx) {
			return
		}
	}
}

var safe = map[string]bool{"GET": true, "HEAD": true, "PUT": true}

type careful struct{}

func (careful) RoundTrip(r *http.Request) (*http.Response, error) {
	resp, err := http.DefaultTransport.RoundTrip(r)
	for n := 0; err != nil && n < 2 && safe[strings.ToUpper(r.Method)] && r.ContentLength == 0 && rest(r.Context()); n++ {
		resp, err = http.DefaultTransport.RoundTrip(r)
	}
	return resp, err
}

func PostThroughCarefulTransport(u string) (*http.Response, error) {
	return (&http.Client{Timeout: time.Minute, Transport: careful{}}).Post(u, "text/plain", strings.NewReader("x"))
}

func PipePerAttempt(ctx context.Context, u string, v []int) {
	for range 3 {
		pr, pw := io.Pipe()
		go func() { pw.CloseWithError(json.NewEncoder(pw).Encode(v)) }()
		if _, err := call(ctx, "PUT", u, pr); err == nil || !rest(ctx) {
			return
		}
	}
}

func ReaderReset(ctx context.Context, u string, data []byte) {
	var r bytes.Reader
	for range 3 {
		r.Reset(data)
		if _, err := call(ctx, "PUT", u, &r); err == nil || !rest(ctx) {
			return
		}
	}
}

func ReaderCopied(ctx context.Context, u string, data []byte) {
	pristine := bytes.NewReader(data)
	for range 3 {
		r := *pristine
		if _, err := call(ctx, "PUT", u, &r); err == nil || !rest(ctx) {
			return
		}
	}
}

func ReplaysWhatWasRead(ctx context.Context, u string, body io.Reader) {
	for range 3 {
		seen := new(bytes.Buffer)
		if _, err := call(ctx, "PUT", u, io.TeeReader(body, seen)); err == nil || !rest(ctx) {
			return
		}
		body = io.MultiReader(seen, body)
	}
}

type counting struct {
	io.Reader
	n int
}

func SeeksUnderWrapper(ctx context.Context, u string, f *os.File) {
	body := &counting{Reader: f}
	for range 3 {
		f.Seek(0, io.SeekStart)
		if _, err := call(ctx, "PUT", u, io.NopCloser(body)); err == nil || !rest(ctx) {
			return
		}
	}
}

func CallerRewinds(ctx context.Context, u string, body io.Reader, rewind func() error) {
	for range 3 {
		if _, err := call(ctx, "PUT", u, body); err == nil || rewind() != nil || !rest(ctx) {
			return
		}
	}
}

func escaped(layout string, args ...any) string {
	parts := make([]any, len(args))
	for i, arg := range args {
		parts[i] = url.PathEscape(fmt.Sprint(arg))
	}
	return fmt.Sprintf(layout, parts...)
}

func SearchesAnEscapedPath(ctx context.Context, index string) {
	for range 3 {
		if _, err := call(ctx, "POST", escaped("https://example.com/%s/search", index), nil); err == nil || !rest(ctx) {
			return
		}
	}
}
