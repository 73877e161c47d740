package sound

import (
	"context"
	"net"
	"net/http"
	"sync"
	"time"
)

func DeadlineOnConnection(u string) (*http.Response, error) {
	c := http.Client{Transport: &http.Transport{Dial: func(network, addr string) (net.Conn, error) {
		conn, err := net.Dial(network, addr)
		if err != nil {
			return nil, err
		}
		return conn, conn.SetDeadline(time.Now().Add(time.Minute))
	}}}
	return c.Get(u)
}

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func DeadlineInTransport(u string) (*http.Response, error) {
	c := http.Client{Transport: roundTripFunc(func(r *http.Request) (*http.Response, error) {
		ctx, cancel := context.WithTimeout(r.Context(), time.Minute)
		defer cancel()
		return http.DefaultTransport.RoundTrip(r.WithContext(ctx))
	})}
	return c.Get(u)
}

func ReadsLocalFiles(dir string) (*http.Response, error) {
	c := http.Client{Transport: http.NewFileTransport(http.Dir(dir))}
	return c.Get("file:///index.html")
}

func CallersTransport(rt http.RoundTripper, u string) (*http.Response, error) {
	return (&http.Client{Transport: rt}).Get(u)
}

func RequestOverwritten(ctx context.Context, u string) (*http.Response, error) {
	req, _ := http.NewRequest("GET", u, nil)
	*req = *req.WithContext(ctx)
	return http.DefaultClient.Do(req)
}

func NilContextFallback(ctx context.Context, u string) (*http.Response, error) {
	if ctx == nil {
		ctx = context.Background()
	}
	req, _ := http.NewRequestWithContext(ctx, "GET", u, nil)
	return http.DefaultClient.Do(req)
}

func LinkedToCaller(parent context.Context, u string) (*http.Response, error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer context.AfterFunc(parent, cancel)()
	req, _ := http.NewRequestWithContext(ctx, "GET", u, nil)
	return http.DefaultClient.Do(req)
}

func CancelChannel(stop <-chan struct{}, u string) (*http.Response, error) {
	req, _ := http.NewRequest("GET", u, nil)
	req.Cancel = stop
	return http.DefaultClient.Do(req)
}

var clientsByRegion = map[string]*http.Client{"eu": {Timeout: time.Second}, "us": {Timeout: time.Minute}}

func ClientFromTable(region, u string) (*http.Response, error) { return clientsByRegion[region].Get(u) }

type Lazy struct {
	once sync.Once
	hc   http.Client
}

func (l *Lazy) Get(u string) (*http.Response, error) {
	l.once.Do(func() { l.hc.Timeout = time.Minute })
	return l.hc.Get(u)
}

type Task struct{ ctx context.Context }

func NewTask(ctx context.Context) *Task { return &Task{ctx} }

func (t *Task) Run(u string) (*http.Response, error) {
	req, _ := http.NewRequest("GET", u, nil)
	return http.DefaultClient.Do(req.WithContext(t.ctx))
}

func ConfiguredByCaller(configure func(*http.Client), u string) (*http.Response, error) {
	c := new(http.Client)
	configure(c)
	return c.Get(u)
}
