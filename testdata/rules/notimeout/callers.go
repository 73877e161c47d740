package notimeout

import (
	"context"
	"net/http"
	"time"

	"example.com/rules/notimeout/catalog"
)

func endlessContextHandedOver() {
	catalog.Item(context.Background(), "7") // want "can hang"
}

func endlessClientHandedOver() {
	catalog.Index(http.DefaultClient) // want "can hang"
}

func constructorInAnotherPackage(u string) {
	catalog.Patient().Get(u) // want "can hang"
	catalog.Impatient().Get(u)
}

func boundsHandedOver() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	catalog.Item(ctx, "7")
	catalog.Index(catalog.Impatient())
}

func faultIsTheCallees() { catalog.Banner() }
