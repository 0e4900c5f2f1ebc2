package main

import (
	"encoding/json"
	"os"
)

// handlingFee is read for each cart, so a change to it needs no new build.
func handlingFee() (int, error) {
	var fees struct{ HandlingCents int }
	data, err := os.ReadFile("fees.json")
	if err == nil {
		err = json.Unmarshal(data, &fees)
	}
	return fees.HandlingCents, err
}
