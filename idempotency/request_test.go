package idempotency_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"time"

	"github.com/retrylint/retrylint/idempotency"
)

func TestOnlyKeyedWritesAreGuarded(t *testing.T) {
	for method, runs := range map[string]int{"POST": 1, "PATCH": 1, "GET": 2, "PUT": 2, "DELETE": 2} {
		s := newService(t, idempotency.Config{}, created)
		for range 2 {
			r := request("k", "$5")
			r.Method = method
			equal(t, method, send(s, r).Body.String(), "$5")
		}
		s.wantRuns(t, runs)
	}
}

func TestMissingKey(t *testing.T) {
	unkeyed := func(method string) *http.Request {
		r := request("", "$5")
		r.Method = method
		r.Header.Del("Idempotency-Key")
		return r
	}
	lax := newService(t, idempotency.Config{}, created)
	wantFresh(t, send(lax, unkeyed("POST")), 201, "$5")
	wantFresh(t, send(lax, unkeyed("POST")), 201, "$5")

	strict := newService(t, idempotency.Config{RequireKey: true}, created)
	wantProblem(t, send(strict, unkeyed("POST")), 400)
	wantFresh(t, send(strict, unkeyed("GET")), 201, "$5")
}

func TestQuotedAndBareKeysAreOne(t *testing.T) {
	s := newService(t, idempotency.Config{}, created)
	long := strings.Repeat("k", 255)
	for bare, quoted := range map[string]string{`k`: `"k"`, `a"b\c d`: `"a\"b\\c d"`, long: `"` + long + `"`, `p`: `"p";v=1; a;s="x;\"y"`} {
		wantFresh(t, send(s, request(bare, "$5")), 201, "$5")
		wantReplay(t, send(s, request(quoted, "$5")), 201, "$5")
	}
}

func TestMalformedKey(t *testing.T) {
	s := newService(t, idempotency.Config{}, created)
	for _, key := range []string{``, ` `, `""`, `"`, `"a`, `"a"b`, `"a", "b"`, `"a";`, `"a";v=1, "b"`, `"a\b"`, `"a\`, "a\x00", "é", "\xff", strings.Repeat("k", 256)} {
		wantProblem(t, send(s, request(key, "$5")), 400)
	}
	twice := request("a", "$5")
	twice.Header.Add("Idempotency-Key", "b")
	wantProblem(t, send(s, twice), 400)
	s.wantRuns(t, 0)
}

func TestNoCallerGetsAnothersReply(t *testing.T) {
	s := newService(t, idempotency.Config{}, func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprint(w, caller(r), "/", r.Header.Get("Idempotency-Key"))
	})
	// Some of these pairs are equal when they are joined, with or without a colon.
	callers, keys := []string{"a", "ab", "a:", "a:b", "A"}, []string{"c", "bc", ":c", "b:c", "C"}
	var wg sync.WaitGroup
	for range 8 {
		for _, name := range callers {
			for _, key := range keys {
				wg.Go(func() {
					r := request(key, "$5")
					r.Header.Set("Caller", name)
					equal(t, "reply", send(s, r).Body.String(), name+"/"+key)
				})
			}
		}
	}
	wg.Wait()
	s.wantRuns(t, len(callers)*len(keys))
}

func TestScopeIsRequired(t *testing.T) {
	s := newService(t, idempotency.Config{}, created)
	anonymous := request("k", "$5")
	anonymous.Header.Del("Caller")
	wantProblem(t, send(s, anonymous), 403)
	s.wantRuns(t, 0)
	equal(t, "panics", panicOf(func() { s.guard.Middleware(nil) }) != nil, true)
}

func TestAnotherRequestUnderTheKey(t *testing.T) {
	s := newService(t, idempotency.Config{}, created)
	s.post()
	for name, change := range map[string]func(*http.Request){
		"method":          func(r *http.Request) { r.Method = http.MethodPatch },
		"path":            func(r *http.Request) { r.URL.Path = "/refunds" },
		"query":           func(r *http.Request) { r.URL.RawQuery = "x" },
		"body":            func(r *http.Request) { r.Body = io.NopCloser(strings.NewReader("$6")) },
		"body into query": func(r *http.Request) { r.URL.RawQuery, r.Body, r.ContentLength = "$5", http.NoBody, 0 },
		"host":            func(r *http.Request) { r.Host = "other.example.com" },
	} {
		t.Run(name, func(t *testing.T) {
			r := request("k", "$5")
			change(r)
			wantProblem(t, send(s, r), 422)
		})
	}
	wantReplay(t, s.post(), 201, "$5")
}

func TestPrefixThatWasStrippedOutsideCounts(t *testing.T) {
	for _, origin := range []string{"", "http://shop.test"} {
		s := newService(t, idempotency.Config{}, created)
		mux := http.NewServeMux()
		mux.Handle("/charges/", http.StripPrefix("/charges", s))
		mux.Handle("/refunds/", http.StripPrefix("/refunds", s))
		post := func(path string) int {
			r := httptest.NewRequest(http.MethodPost, origin+path, strings.NewReader("$5"))
			r.Header = request("order-7", "").Header
			return send(mux, r).Code
		}
		equal(t, "statuses", [3]int{post("/charges/7"), post("/charges/7"), post("/refunds/7")}, [3]int{201, 201, 422})
	}
}

func TestFormThatWasParsedOutsideCounts(t *testing.T) {
	s := newService(t, idempotency.Config{}, created)
	post := func(form string) int {
		r := request("k", form)
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		wantErr(t, r.ParseForm(), nil)
		return send(s, r).Code
	}
	equal(t, "statuses", [3]int{post("cents=5"), post("cents=5"), post("cents=6")}, [3]int{201, 201, 422})
}

func TestServicesShareAStoreButNoKeys(t *testing.T) {
	store := idempotency.NewMemoryStore(1 << 20)
	billing := newService(t, idempotency.Config{Service: "billing", Store: store}, answer(201))
	shipping := newService(t, idempotency.Config{Service: "shipping", Store: store}, answer(202))
	wantFresh(t, billing.post(), 201, "")
	wantFresh(t, shipping.post(), 202, "")
	wantReplay(t, billing.post(), 201, "")
}

func TestRetryMayReachAnotherServer(t *testing.T) {
	for _, hosts := range [][]string{{"10.0.0.1:80", "10.0.0.2:81", "[::1]:80"}, {"shop.test", "Shop.test:8080"}} {
		s := newService(t, idempotency.Config{}, created)
		for _, host := range hosts {
			r := request("k", "$5")
			r.Host = host
			equal(t, host, send(s, r).Code, 201)
		}
		s.wantRuns(t, 1)
	}
}

func TestBodyThatWasReadOutsideIsRefused(t *testing.T) {
	for name, read := range map[string]func(*http.Request){
		"whole":        func(r *http.Request) { _, _ = io.ReadAll(r.Body) },
		"by a decoder": func(r *http.Request) { _ = json.NewDecoder(iotest.OneByteReader(r.Body)).Decode(new(any)) },
		"closed":       func(r *http.Request) { r.Body = io.NopCloser(iotest.ErrReader(http.ErrBodyReadAfterClose)) },
	} {
		for length, status := range map[int64]int{12: 500, -1: 411} {
			t.Run(fmt.Sprint(name, " ", length), func(t *testing.T) {
				s := newService(t, idempotency.Config{}, created)
				r := request("k", `{"cents":5}`+"\n")
				r.ContentLength = length
				read(r)
				wantProblem(t, send(s, r), status)
				s.wantReport(t, "outside the middleware")
				s.wantRuns(t, 0)
			})
		}
	}
}

func TestBodyThatWasUnzippedOutsidePasses(t *testing.T) {
	r := request("k", "$5")
	r.ContentLength = 26
	r.Header.Set("Content-Encoding", "gzip")
	wantFresh(t, send(newService(t, idempotency.Config{}, created), r), 201, "$5")
}

// upload returns a form with one file, under a new boundary.
func upload(t *testing.T, content string) *http.Request {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, err := form.CreateFormFile("doc", "invoice")
	wantErr(t, err, nil)
	_, _ = io.WriteString(file, content)
	wantErr(t, form.Close(), nil)
	r := request("k", body.String())
	r.Header.Set("Content-Type", form.FormDataContentType())
	return r
}

func TestUploadsAreComparedByTheirContent(t *testing.T) {
	for _, parsedOutside := range []bool{false, true} {
		s := newService(t, idempotency.Config{}, func(w http.ResponseWriter, r *http.Request) {
			file, _, err := r.FormFile("doc")
			wantErr(t, err, nil)
			_, _ = io.Copy(w, file)
		})
		post := func(content string) *httptest.ResponseRecorder {
			r := upload(t, content)
			if parsedOutside {
				r.FormValue("token")
			}
			return send(s, r)
		}
		wantFresh(t, post("invoice A"), 200, "invoice A")
		wantReplay(t, post("invoice A"), 200, "invoice A")
		wantProblem(t, post("invoice B"), 422)
	}
}

func TestUploadLeavesNoFile(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	files := func() int {
		entries, err := os.ReadDir(dir)
		wantErr(t, err, nil)
		return len(entries)
	}
	s := newService(t, idempotency.Config{}, func(w http.ResponseWriter, r *http.Request) {
		wantErr(t, r.ParseMultipartForm(1), nil)
		_, _ = fmt.Fprint(w, files())
	})
	wantFresh(t, send(s, upload(t, "invoice A")), 200, "1")
	equal(t, "files", files(), 0)
}

func TestBodyLimit(t *testing.T) {
	full := strings.Repeat("x", 1<<20)
	for _, announced := range []bool{true, false} {
		s := newService(t, idempotency.Config{}, created)
		fits, over := request("k", full), request("k2", full+"x")
		if !announced {
			fits.ContentLength, over.ContentLength = -1, -1
		}
		equal(t, "the whole body arrives", send(s, fits).Body.String() == full, true)
		wantProblem(t, send(s, over), 413)
		equal(t, "a reply of that size is kept", send(s, request("k", full)).Body.String() == full, true)
		s.wantRuns(t, 1)
	}
}

func TestBrokenBodyClaimsNothing(t *testing.T) {
	s := newService(t, idempotency.Config{}, created)
	for err, status := range map[error]int{io.ErrUnexpectedEOF: 400, os.ErrDeadlineExceeded: 408, &http.MaxBytesError{Limit: 1}: 413} {
		r := request("k", "$5")
		r.Body = io.NopCloser(io.MultiReader(strings.NewReader("$"), iotest.ErrReader(err)))
		wantProblem(t, send(s, r), status)
	}
	wantFresh(t, s.post(), 201, "$5")
}

func TestWrappingTwiceDoesNoHarm(t *testing.T) {
	s := newService(t, idempotency.Config{}, created)
	twice := s.guard.Middleware(caller)(s)
	wantFresh(t, send(twice, request("k", "$5")), 201, "$5")
	wantReplay(t, send(twice, request("k", "$5")), 201, "$5")
}

func TestBadConfigIsNamed(t *testing.T) {
	for want, config := range map[string]idempotency.Config{
		"Store is not set":   {},
		"Service is not set": {},
		"printable":          {Service: "\x00"},
		"AllowShortTTL":      {TTL: 5*time.Minute - 1},
		"TTL is -1s":         {TTL: -time.Second, AllowShortTTL: true},
		"Lease is 30ns":      {Lease: 30},
		"Timeout":            {Timeout: -1},
		"MaxBody":            {MaxBody: -1},
		"MaxResult":          {MaxResult: -1},
	} {
		if want != "Store is not set" {
			config.Store = idempotency.NewMemoryStore(1)
		}
		if want != "Service is not set" {
			config.Service += "shop"
		}
		if _, err := idempotency.New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}
