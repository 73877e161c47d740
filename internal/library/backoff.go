package library

func cenkalti() *Library {
	return &Library{Name: "cenkalti/backoff", Paths: []string{"github.com/cenkalti/backoff"}, Source: true, Policy: "BackOff"}
}

func avast() *Library {
	return &Library{Name: "avast/retry-go", Paths: []string{"github.com/avast/retry-go"}, Source: true}
}

func sethvargo() *Library {
	return &Library{Name: "sethvargo/go-retry", Paths: []string{"github.com/sethvargo/go-retry"}, Source: true, Policy: "Backoff"}
}

func jpillora() *Library {
	return &Library{Name: "jpillora/backoff", Paths: []string{"github.com/jpillora/backoff"}, Source: true}
}

func retryablehttp() *Library {
	return &Library{Name: "go-retryablehttp", Paths: []string{"github.com/hashicorp/go-retryablehttp"}, Source: true, Policy: "Client"}
}
