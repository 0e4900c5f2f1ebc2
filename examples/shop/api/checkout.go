package main

import (
	"fmt"
	"log"
	"net/http"
	"net/smtp"
	"os"
)

type order struct {
	ID    int    `json:"id"`
	Total int    `json:"total"`
	Email string `json:"email"` // empty for a guest
}

func (s shop) checkout(r *http.Request, session string) (any, error) {
	ctx := r.Context()
	var wanted struct{ Delivery string }
	if err := readJSON(r, &wanted); err != nil {
		return nil, err
	}
	b, err := s.basket(ctx, session)
	if err != nil {
		return nil, err
	}
	if len(b.Lines) == 0 {
		return nil, refusal{http.StatusConflict, "Your cart is empty."}
	}
	buyer, err := s.customer(ctx, session)
	if err != nil {
		return nil, err
	}

	placed := order{Total: b.Total, Email: buyer.Email}
	err = s.db.one(ctx, []any{&placed.ID}, "INSERT INTO orders (email, delivery, total) VALUES (?, ?, ?) RETURNING id",
		placed.Email, wanted.Delivery, placed.Total)
	if err != nil {
		return nil, err
	}
	if err := sendReceipt(placed); err != nil {
		log.Printf("The receipt for order %d was not sent: %v", placed.ID, err)
	}
	if err := s.db.exec(ctx, "DELETE FROM cart_lines WHERE session = ?", session); err != nil {
		return nil, err
	}
	return placed, s.db.exec(ctx, "UPDATE sessions SET coupon = '' WHERE id = ?", session)
}

func sendReceipt(o order) error {
	server := os.Getenv("SMTP_ADDR")
	if server == "" || o.Email == "" {
		return nil
	}
	const from = "orders@shop.test"
	message := fmt.Sprintf("From: %s\r\nTo: %s\r\nSubject: Your order %d\r\n\r\nThank you. You paid $%d.%02d.\r\n",
		from, o.Email, o.ID, o.Total/100, o.Total%100)
	return smtp.SendMail(server, nil, from, []string{o.Email}, []byte(message))
}
