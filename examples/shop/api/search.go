package main

import (
	"database/sql"
	"net/http"
	"strings"
)

type tea struct {
	ID    int    `json:"id"`
	Name  string `json:"name"`
	Notes string `json:"notes"`
	Price int    `json:"price"` // cents
	Color string `json:"color"`
}

func (t *tea) fields() []any { return []any{&t.ID, &t.Name, &t.Notes, &t.Price, &t.Color} }

func (s shop) search(r *http.Request, _ string) (any, error) {
	words := strings.ToLower(strings.TrimSpace(r.FormValue("q")))
	found := []tea{}
	err := s.db.each(r.Context(), func(rows *sql.Rows) error {
		found = append(found, tea{})
		return rows.Scan(found[len(found)-1].fields()...)
	}, "SELECT id, name, notes, price, color FROM teas WHERE instr(lower(name || ' ' || notes), ?) ORDER BY id", words)
	return found, err
}
