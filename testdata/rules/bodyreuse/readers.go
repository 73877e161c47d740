package bodyreuse

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"example.com/rules/bodyreuse/blob"
)

func readerMadeOnce(u string, data []byte) {
	body := bytes.NewReader(data)
	for i := 0; i < 3 && transient(client.Post(u, "text/plain", body)); i++ { // want "used up"
		pause()
	}
}

func Upload(u string, body io.Reader) {
	for range 3 {
		req, _ := http.NewRequest("PUT", u, body)
		if !transient(client.Do(req)) { // want "used up"
			return
		}
		pause()
	}
}

func requestMadeOnce(u string) {
	req, _ := http.NewRequest("PUT", u, strings.NewReader("on"))
	for i := 0; i < 3 && transient(client.Do(req)); i++ { // want "used up"
		pause()
	}
}

func fileInRecursion(u string, f *os.File, left int) {
	if transient(client.Post(u, "image/png", f)) && left > 0 { // want "used up"
		pause()
		fileInRecursion(u, f, left-1)
	}
}

func keepTrying(ok func() bool) {
	for i := 0; i < 3 && !ok(); i++ {
		pause()
	}
}

func bufferCaptured(u string, tags []string) {
	var buf bytes.Buffer
	json.NewEncoder(&buf).Encode(tags)
	keepTrying(func() bool { return !transient(client.Post(u, "application/json", &buf)) }) // want "used up"
}

func sentByAnotherPackage(u, text string) {
	r := strings.NewReader(text)
	for i := 0; i < 3 && blob.Put(client, u, r) != nil; i++ { // want "used up"
		pause()
	}
}

func freshReader(u string, body io.Reader) {
	data, _ := io.ReadAll(body)
	for i := 0; i < 3 && blob.Put(client, u, bytes.NewBuffer(data)) != nil; i++ {
		pause()
	}
}

func rewound(u string, body io.ReadSeeker) {
	for i := 0; i < 3 && transient(client.Post(u, "text/plain", body)); i++ {
		if _, err := body.Seek(0, io.SeekStart); err != nil {
			return
		}
		pause()
	}
}

func RewoundIfPossible(u string, body io.Reader) {
	for i := 0; i < 3 && transient(client.Post(u, "text/plain", body)); i++ {
		s, ok := body.(io.Seeker)
		if !ok {
			return
		}
		s.Seek(0, io.SeekStart)
		pause()
	}
}

func refilled(u, text string) {
	buf := new(bytes.Buffer)
	for range 3 {
		buf.Reset()
		fmt.Fprint(buf, text)
		if !transient(client.Post(u, "text/plain", buf)) {
			return
		}
		pause()
	}
}

func sectionOfFile(u string, f *os.File, size int64) {
	for i := 0; i < 3 && transient(client.Post(u, "image/png", io.NewSectionReader(f, 0, size))); i++ {
		pause()
	}
}

type rewinding struct{}

func (rewinding) RoundTrip(r *http.Request) (*http.Response, error) {
	for n := 1; ; n++ {
		resp, err := http.DefaultTransport.RoundTrip(r)
		if err == nil || n == 3 || r.Body != nil && r.GetBody == nil {
			return resp, err
		}
		if r = r.Clone(r.Context()); r.GetBody != nil {
			if r.Body, err = r.GetBody(); err != nil {
				return nil, err
			}
		}
		pause()
	}
}

func Buffered(req *http.Request) {
	var data []byte
	if req.Body != nil {
		data, _ = io.ReadAll(req.Body)
	}
	for range 3 {
		if data != nil {
			req.Body = io.NopCloser(bytes.NewReader(data))
		}
		if !transient(client.Do(req)) {
			return
		}
		pause()
	}
}

func noBody(u string) {
	req, _ := http.NewRequest("POST", u, http.NoBody)
	for i := 0; i < 3 && transient(client.Do(req)); i++ {
		pause()
	}
}
