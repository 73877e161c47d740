// Package api mentions no key itself.
package api

import (
	"encoding/json"
	"net/http"

	"example.com/rules/keyrace/layers/service"
)

func Create(orders *service.Orders, w http.ResponseWriter, r *http.Request) {
	var order service.Order
	if json.NewDecoder(r.Body).Decode(&order) != nil {
		return
	}
	if orders.Create(order) != nil { // want `looked up \(read at service/service.go:14\)`
		w.WriteHeader(http.StatusInternalServerError)
	}
}
