package main

import (
	"context"
	"database/sql"
	_ "embed"
	"strings"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"
	_ "modernc.org/sqlite"
)

//go:embed schema.sql
var schema string

// database runs SQL, with a span for each statement.
type database struct{ pool *sql.DB }

func openDatabase(path string) (database, error) {
	pool, err := sql.Open("sqlite", path+"?_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)")
	if err == nil {
		_, err = pool.Exec(schema)
	}
	return database{pool}, err
}

func (db database) exec(ctx context.Context, query string, args ...any) error {
	return db.each(ctx, nil, query, args...)
}

// one reads the query's row, if it has one, into the fields.
func (db database) one(ctx context.Context, fields []any, query string, args ...any) error {
	return db.each(ctx, func(rows *sql.Rows) error { return rows.Scan(fields...) }, query, args...)
}

func (db database) each(ctx context.Context, scan func(*sql.Rows) error, query string, args ...any) (err error) {
	ctx, span := otel.Tracer("shop").Start(ctx, strings.Fields(query)[0], trace.WithSpanKind(trace.SpanKindClient),
		trace.WithAttributes(attribute.String("db.system.name", "sqlite"), attribute.String("db.query.text", query)))
	defer func() {
		if err != nil {
			span.SetStatus(codes.Error, err.Error())
		}
		span.End()
	}()
	rows, err := db.pool.QueryContext(ctx, query, args...)
	if err != nil {
		return withStack(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return withStack(err)
		}
	}
	return withStack(rows.Err())
}
