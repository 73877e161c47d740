package transports

import (
	"context"
	"net/http"
	"time"

	"go.opentelemetry.io/contrib/instrumentation/net/http/otelhttp"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

func authorized(source oauth2.TokenSource, url string) (*http.Response, error) {
	return oauth2.NewClient(context.Background(), source).Get(url) // want notimeout
}

func deadlineOnTheConstructor(cfg *clientcredentials.Config, url string) (*http.Response, error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	return cfg.Client(ctx).Get(url) // want notimeout
}

func timeoutSetLater(cfg *oauth2.Config, token *oauth2.Token, url string) (*http.Response, error) {
	client := cfg.Client(context.Background(), token)
	client.Timeout = time.Minute
	return client.Get(url)
}

func timeoutInContext(source oauth2.TokenSource, url string) (*http.Response, error) {
	ctx := context.WithValue(context.Background(), oauth2.HTTPClient, &http.Client{Timeout: time.Minute})
	return oauth2.NewClient(ctx, source).Get(url)
}

func CallersContextMayHoldAClient(ctx context.Context, source oauth2.TokenSource, url string) (*http.Response, error) {
	return oauth2.NewClient(ctx, source).Get(url)
}

func transportLiteral(source oauth2.TokenSource, url string) (*http.Response, error) {
	client := &http.Client{Transport: &oauth2.Transport{Source: source}}
	return client.Get(url) // want notimeout
}

func traced(url string) (*http.Response, error) {
	client := &http.Client{Transport: otelhttp.NewTransport(http.DefaultTransport)}
	return client.Get(url) // want notimeout
}

func tracedAndBounded(url string) (*http.Response, error) {
	client := &http.Client{Transport: otelhttp.NewTransport(&http.Transport{ResponseHeaderTimeout: time.Minute})}
	return client.Get(url)
}
