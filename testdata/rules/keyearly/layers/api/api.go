// Package api mentions no key itself.
package api

import (
	"encoding/json"
	"net/http"

	"example.com/rules/keyearly/layers/service"
)

func Create(orders *service.Orders, w http.ResponseWriter, r *http.Request) {
	var order service.Order
	if json.NewDecoder(r.Body).Decode(&order) != nil {
		return
	}
	if orders.Create(order) != nil {
		w.WriteHeader(http.StatusInternalServerError)
	}
}
