package proxy

import (
	"io"
	"net/http"
)

// BlankPath is an empty page on every inspected origin. The proxy serves it, and the site never hears of it.
const BlankPath = "/.porthole/blank"

func serveBlank(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "text/html")
	w.Header().Set("Cache-Control", "no-store")
	_, _ = io.WriteString(w, `<!doctype html><link rel="icon" href="data:,">`)
}
