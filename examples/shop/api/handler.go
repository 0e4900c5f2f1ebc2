package main

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"log"
	"net/http"
	"runtime/debug"

	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"
)

type shop struct{ db database }

// A handler answers one request of a visitor's session with a value for JSON.
type handler func(r *http.Request, session string) (any, error)

// A refusal is the visitor's mistake, in words for them.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string { return r.message }

// A crash is our mistake, with the place where it was noticed.
type crash struct {
	error
	stack []byte
}

func (c crash) Unwrap() error { return c.error }

func withStack(err error) error {
	if err == nil {
		return nil
	}
	return crash{err, debug.Stack()}
}

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	result, err := h(r, sessionOf(w, r))
	status := http.StatusOK
	if refused, ok := errors.AsType[refusal](err); ok {
		status, result = refused.status, map[string]string{"error": refused.message}
	} else if err != nil {
		crashed, _ := errors.AsType[crash](err)
		log.Printf("%s %s failed: %v\n%s", r.Method, r.URL.Path, err, crashed.stack)
		span := trace.SpanFromContext(r.Context())
		span.RecordError(err)
		span.SetStatus(codes.Error, err.Error())
		status, result = http.StatusInternalServerError, map[string]string{"error": "Something went wrong on our side."}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(result)
}

func sessionOf(w http.ResponseWriter, r *http.Request) string {
	const name = "shop_session"
	if cookie, err := r.Cookie(name); err == nil {
		return cookie.Value
	}
	id := rand.Text()
	http.SetCookie(w, &http.Cookie{Name: name, Value: id, Path: "/", MaxAge: 30 * 24 * 3600, HttpOnly: true, SameSite: http.SameSiteLaxMode})
	return id
}

func readJSON(r *http.Request, into any) error {
	if err := json.NewDecoder(http.MaxBytesReader(nil, r.Body, 1<<16)).Decode(into); err != nil {
		return refusal{http.StatusBadRequest, "That request could not be read."}
	}
	return nil
}
