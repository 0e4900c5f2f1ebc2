package main

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	_ "modernc.org/sqlite"
)

// readData returns each table's rows as text. The file's bytes would not do: a restore may lay the same rows out anew.
func (p *project) readData(ctx context.Context) (map[string]string, error) {
	if p.Database() == "" {
		return nil, nil
	}
	db, err := sql.Open("sqlite", "file:"+p.Database()+"?mode=ro&_pragma=busy_timeout(10000)")
	if err != nil {
		return nil, err
	}
	defer db.Close()
	tables, err := sortedRows(ctx, db, "SELECT name FROM sqlite_schema WHERE type = 'table'")
	if err != nil {
		return nil, err
	}
	data := map[string]string{}
	for _, table := range tables {
		rows, err := sortedRows(ctx, db, fmt.Sprintf("SELECT * FROM %q", table))
		if err != nil {
			return nil, err
		}
		data[table] = fmt.Sprintf("%q", rows)
	}
	return data, nil
}

func sortedRows(ctx context.Context, db *sql.DB, query string) ([]string, error) {
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	var found []string
	for rows.Next() {
		fields := make([]any, len(columns))
		for i := range fields {
			fields[i] = new(any)
		}
		if err := rows.Scan(fields...); err != nil {
			return nil, err
		}
		values := make([]string, len(fields))
		for i, field := range fields {
			values[i] = fmt.Sprint(*field.(*any))
		}
		found = append(found, strings.Join(values, "\t"))
	}
	slices.Sort(found)
	return found, rows.Err()
}
