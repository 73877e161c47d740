package standard

import (
	"context"
	"math/rand/v2"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	k8srand "k8s.io/apimachinery/pkg/util/rand"

	"example.com/libraries/api"
)

func get(url string) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	_, ctx = errgroup.WithContext(ctx)
	req, _ := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	_, _ = (&http.Client{Timeout: -1}).Do(req) // want notimeout
}

func noJitter(url string) {
	for i := 0; i < 3 && api.Fetch(url) != nil; i++ {
		time.Sleep(time.Second * time.Duration(1+rand.IntN(1))) // want fixeddelay
	}
	for i := 0; i < 3 && api.Fetch(url) != nil; i++ {
		time.Sleep(time.Second + time.Duration(rand.IntN(500))) // want fixeddelay
	}
	same := rand.New(rand.NewPCG(1, 2))
	for i := 0; i < 3 && api.Fetch(url) != nil; i++ {
		time.Sleep(time.Duration(same.IntN(500)) * time.Millisecond) // want fixeddelay
	}
}

func mutation(ctx context.Context, url string) (err error) {
	for range 3 {
		if _, err = api.Client.Post(url+"/graphql", "", strings.NewReader(`{"query": "mutation { pay }"}`)); err == nil { // want nokey
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func query(ctx context.Context, url string) (err error) {
	for range 3 {
		if _, err = api.Client.Post(url+"/graphql", "", strings.NewReader(`{"query": "query { balance }"}`)); err == nil {
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func hold(ctx context.Context, url, order string) (err error) {
	for range 3 {
		if _, err = api.Client.Post(url+"/orders/"+order+"/authorize", "", nil); err == nil { // want nokey
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func randomName(ctx context.Context, url string) (err error) {
	for range 3 {
		if _, err = api.Client.Post(url+"/orders?client_token="+k8srand.String(8), "", nil); err == nil { // want keyinloop
			return nil
		}
		api.Pause(ctx)
	}
	return err
}
