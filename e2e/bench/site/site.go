// Package site serves the pages that the benchmarks run on.
package site

import (
	"fmt"
	"html"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

// What the flow searches for, and the total that it must end with.
const (
	Search = "oolong"
	Total  = "$18.00"
)

// Journey is the flow as a journey file's steps.
const Journey = `[
	{"action": "open", "url": "/"},
	{"action": "fill", "label": "Search", "value": "oolong"},
	{"action": "click", "role": "button", "name": "Search"},
	{"action": "click", "role": "button", "name": "Add to cart", "within": {"role": "article", "name": "Oolong 1"}},
	{"action": "click", "role": "button", "name": "Add to cart", "within": {"role": "article", "name": "Oolong 2"}},
	{"action": "click", "role": "link", "name": "Cart"},
	{"action": "fill", "label": "Coupon", "value": "SUMMER"},
	{"action": "click", "role": "button", "name": "Apply"},
	{"action": "expect", "text": "Coupon applied"},
	{"action": "expect", "testid": "total", "text": "$18.00"}
]`

// Browsing is ten steps that write nothing.
const Browsing = `[
	{"action": "open", "url": "/"},
	{"action": "fill", "label": "Search", "value": "oolong"},
	{"action": "click", "role": "button", "name": "Search"},
	{"action": "expect", "role": "heading", "name": "Oolong 2"},
	{"action": "fill", "label": "Search", "value": "assam"},
	{"action": "click", "role": "button", "name": "Search"},
	{"action": "expect", "role": "heading", "name": "Assam 1"},
	{"action": "click", "role": "link", "name": "Cart"},
	{"action": "fill", "label": "Coupon", "value": "SUMMER"},
	{"action": "expect", "testid": "total", "text": "$0.00"}
]`

var kinds = strings.Fields("Sencha Oolong Assam Rooibos Matcha Jasmine Ceylon Puerh Chai Mint Darjeeling Hojicha")

// A Site is a 60-product shop and some large pages. It serves one customer at a time, and keeps what they did.
type Site struct {
	*http.ServeMux
	mu      sync.Mutex
	actions []string
}

// New returns a site.
func New() *Site {
	s := &Site{ServeMux: http.NewServeMux()}
	s.HandleFunc("GET /{$}", s.products)
	s.HandleFunc("GET /cart", s.cart)
	s.HandleFunc("GET /table", table)
	s.HandleFunc("POST /do/{what}", func(w http.ResponseWriter, r *http.Request) {
		if r.PathValue("what") == "SUMMER" {
			<-time.After(50 * time.Millisecond)
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.actions = append(s.actions, r.PathValue("what"))
		fmt.Fprint(w, len(s.actions))
	})
	return s
}

// Check returns an error unless the site was sent exactly these actions since the last check.
func (s *Site) Check(want string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	got := strings.Join(s.actions, " ")
	s.actions = nil
	if got != want {
		return fmt.Errorf("the site was sent %q, not %q", got, want)
	}
	return nil
}

// FlowActions is what the flow sends.
const FlowActions = "Oolong-1 Oolong-2 SUMMER"

func page(w http.ResponseWriter, title, body string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	fmt.Fprintf(w, `<!doctype html><title>%s</title><link rel=icon href="data:,">
<style>body { font: 16px sans-serif; margin: 24px } main.grid { display: grid; grid-template-columns: repeat(4, 1fr); gap: 16px }
article { border: 1px solid #ccc; border-radius: 8px; padding: 12px }</style>
<script>const send = (what) => fetch("/do/" + what, {method: "POST"}).then((r) => r.text())</script>
<header><nav><a href="/">Teas</a> <a id=cart href="/cart">Cart</a></nav></header><h1>%[1]s</h1>%s`, title, body)
}

func (s *Site) products(w http.ResponseWriter, r *http.Request) {
	query := r.FormValue("q")
	if query == "" {
		_ = s.Check("") // a new customer
	}
	var body strings.Builder
	fmt.Fprintf(&body, `<form><input id=q name=q aria-label=Search value="%s"> <button id=search>Search</button></form>
<p role=status id=added></p><main class=grid>`, html.EscapeString(query))
	for n := range 60 {
		name := kinds[n%len(kinds)] + " " + strconv.Itoa(n/len(kinds)+1)
		if strings.Contains(strings.ToLower(name), strings.ToLower(query)) {
			fmt.Fprintf(&body, `<article aria-label="%s"><h2>%[1]s</h2><p>$10.00</p>
<button id=%s onclick="send(id).then((n) => added.textContent = n + ' in the cart')">Add to cart</button></article>`, name, strings.ReplaceAll(name, " ", "-"))
		}
	}
	page(w, "Teas", body.String()+"</main>")
}

func (s *Site) cart(w http.ResponseWriter, _ *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var rows string
	for _, item := range s.actions {
		rows += "<tr><td>" + html.EscapeString(item) + "<td>$10.00"
	}
	page(w, "Your cart", fmt.Sprintf(`<table>%s</table><label>Coupon <input id=coupon></label>
<button id=apply onclick="send(coupon.value).then(() => { note.textContent = 'Coupon applied'; total.textContent = '$%d.00' })">Apply</button>
<p role=status id=note></p><p>Total <b id=total data-testid=total>$%d.00</b></p>`, rows, 9*len(s.actions), 10*len(s.actions)))
}

func table(w http.ResponseWriter, r *http.Request) {
	rows, _ := strconv.Atoi(r.FormValue("rows"))
	var body strings.Builder
	body.WriteString("<table><tr><th>No.<th>Name<th>Email<th>Spent<th>")
	for n := 1; n <= rows; n++ {
		fmt.Fprintf(&body, `<tr><td>%d<td>Customer %[1]d<td>c%[1]d@example.com<td>$%d.00<td><button onclick="send('row-%[1]d')">Open</button>`, n, n%97)
	}
	page(w, "Customers", body.String()+"</table>")
}
