package main

import (
	"context"
	"database/sql"
	"net/http"
)

type basket struct {
	Lines    []line `json:"lines"`
	Coupon   string `json:"coupon"`
	Discount int    `json:"discount"`
	Total    int    `json:"total"`
}

type line struct {
	Tea      tea `json:"tea"`
	Quantity int `json:"quantity"`
}

func (s shop) basket(ctx context.Context, session string) (basket, error) {
	b := basket{Lines: []line{}}
	if err := s.db.one(ctx, []any{&b.Coupon}, "SELECT coupon FROM sessions WHERE id = ?", session); err != nil {
		return b, err
	}
	err := s.db.each(ctx, func(rows *sql.Rows) error {
		var l line
		err := rows.Scan(append(l.Tea.fields(), &l.Quantity)...)
		b.Lines, b.Total = append(b.Lines, l), b.Total+l.Tea.Price*l.Quantity
		return err
	}, `SELECT id, name, notes, price, color, quantity FROM cart_lines JOIN teas ON teas.id = tea
		WHERE session = ? ORDER BY cart_lines.rowid`, session)
	b.Discount = discount(b.Coupon, b.Total)
	b.Total -= b.Discount
	if err != nil || len(b.Lines) == 0 {
		return b, err
	}
	fee, err := handlingFee()
	b.Total += fee
	return b, err
}

func (s shop) cart(r *http.Request, session string) (any, error) {
	return s.basket(r.Context(), session)
}

// changeCart runs a statement and answers with the cart as it then stands.
func (s shop) changeCart(r *http.Request, session, statement string, value any) (any, error) {
	if err := s.db.exec(r.Context(), statement, session, value); err != nil {
		return nil, err
	}
	return s.cart(r, session)
}

func (s shop) addToCart(r *http.Request, session string) (any, error) {
	var wanted struct{ Tea int }
	if err := readJSON(r, &wanted); err != nil {
		return nil, err
	}
	return s.changeCart(r, session, `INSERT INTO cart_lines SELECT ?, id, 1 FROM teas WHERE id = ?
		ON CONFLICT DO UPDATE SET quantity = quantity + 1`, wanted.Tea)
}

func (s shop) removeFromCart(r *http.Request, session string) (any, error) {
	return s.changeCart(r, session, "DELETE FROM cart_lines WHERE session = ? AND tea = ?", r.PathValue("tea"))
}
