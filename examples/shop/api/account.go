package main

import (
	"context"
	"crypto/pbkdf2"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"net/http"
)

// Few, so that the demo signs in at once. A real shop wants at least 600,000.
const hashRounds = 20_000

type customer struct {
	Name  string `json:"name"`
	Email string `json:"email"`
}

// customer returns who is signed in to the session, or the zero value.
func (s shop) customer(ctx context.Context, session string) (customer, error) {
	var c customer
	err := s.db.one(ctx, []any{&c.Name, &c.Email},
		"SELECT name, email FROM customers JOIN sessions ON customer = customers.id WHERE sessions.id = ?", session)
	return c, err
}

func (s shop) account(r *http.Request, session string) (any, error) {
	c, err := s.customer(r.Context(), session)
	if c.Email == "" {
		return nil, err
	}
	return c, err
}

func (s shop) signIn(r *http.Request, session string) (any, error) {
	var entered struct{ Email, Password string }
	if err := readJSON(r, &entered); err != nil {
		return nil, err
	}
	var id int
	var salt, stored string
	err := s.db.one(r.Context(), []any{&id, &salt, &stored},
		"SELECT id, salt, password_hash FROM customers WHERE email = lower(?)", entered.Email)
	if err != nil {
		return nil, err
	}
	hash, err := pbkdf2.Key(sha256.New, entered.Password, []byte(salt), hashRounds, sha256.Size)
	if err != nil {
		return nil, withStack(err)
	}
	if subtle.ConstantTimeCompare([]byte(hex.EncodeToString(hash)), []byte(stored)) != 1 {
		return nil, refusal{http.StatusUnauthorized, "That email and password don't match."}
	}
	err = s.db.exec(r.Context(), "INSERT INTO sessions (id, customer) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET customer = ?2", session, id)
	if err != nil {
		return nil, err
	}
	return s.account(r, session)
}

func (s shop) signOut(r *http.Request, session string) (any, error) {
	return nil, s.db.exec(r.Context(), "UPDATE sessions SET customer = NULL WHERE id = ?", session)
}
