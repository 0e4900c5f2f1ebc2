// The tea shop's API.
package main

import (
	"cmp"
	"context"
	"embed"
	"flag"
	"io/fs"
	"log"
	"net/http"
	"os"
	"strings"

	"go.opentelemetry.io/contrib/instrumentation/net/http/otelhttp"
)

//go:embed ui
var builtUI embed.FS

func main() {
	withUI := flag.Bool("ui", false, "also serve the UI as it was last built")
	flag.Parse()

	if err := startTracing(context.Background()); err != nil {
		log.Fatal(err)
	}
	db, err := openDatabase("shop.db")
	if err != nil {
		log.Fatal(err)
	}

	s := shop{db}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/health", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	for pattern, h := range map[string]handler{
		"GET /api/teas":          s.search,
		"GET /api/cart":          s.cart,
		"POST /api/cart":         s.addToCart,
		"DELETE /api/cart/{tea}": s.removeFromCart,
		"POST /api/coupon":       s.applyCoupon,
		"POST /api/checkout":     s.checkout,
		"GET /api/account":       s.account,
		"POST /api/sign-in":      s.signIn,
		"POST /api/sign-out":     s.signOut,
	} {
		mux.Handle(pattern, otelhttp.NewHandler(h, pattern))
	}
	if *withUI {
		mux.HandleFunc("GET /", serveUI)
	}

	address := "127.0.0.1:" + cmp.Or(os.Getenv("PORT"), "8787")
	log.Printf("Listening on http://%s", address)
	log.Fatal(http.ListenAndServe(address, mux))
}

func serveUI(w http.ResponseWriter, r *http.Request) {
	name := "ui" + r.URL.Path
	if info, err := fs.Stat(builtUI, name); (err != nil || info.IsDir()) && !strings.Contains(name, ".") {
		name = "ui/index.html" // the page's own router takes it from here
	}
	http.ServeFileFS(w, r, builtUI, name)
}
