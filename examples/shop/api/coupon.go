package main

import (
	"net/http"
	"strings"
)

var percentOff = map[string]int{"SUMMER": 10}

func discount(coupon string, subtotal int) int {
	return subtotal * percentOff[coupon] / 100
}

func (s shop) applyCoupon(r *http.Request, session string) (any, error) {
	var entered struct{ Code string }
	if err := readJSON(r, &entered); err != nil {
		return nil, err
	}
	code := strings.ToUpper(strings.TrimSpace(entered.Code))
	if _, known := percentOff[code]; !known {
		return nil, refusal{http.StatusUnprocessableEntity, "We don't know that coupon."}
	}
	return s.changeCart(r, session, "INSERT INTO sessions (id, coupon) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET coupon = ?2", code)
}
