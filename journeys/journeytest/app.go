package journeytest

import (
	"crypto/rand"
	_ "embed"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"porthole/journeys/secrets"
)

// What the App's sign-in accepts, for any user name. The user "two-step" must also give a code.
const (
	Password = "s3cret & Tea!"
	Seed     = "JBSWY3DPEHPK3PXP"
)

//go:embed testdata/desk.html
var deskPage string

// An App is a small site to replay on. "/" has one of most controls, and "/account" needs signing in.
type App struct {
	URL string
	// SignIns and Payments count what has succeeded.
	SignIns, Payments atomic.Int32
	// Broken makes the total wrong.
	Broken atomic.Bool

	mux      *http.ServeMux
	sessions sync.Map
}

// StartApp serves an App until the test ends.
func StartApp(t testing.TB) *App {
	a := &App{mux: http.NewServeMux()}
	a.Page("/{$}", deskPage)
	a.Page("/sign-in", `<form method="post" action="/session"><label>User <input name="user"></label>
		<label>Password <input type="password" name="password"></label>
		<label>Code <input name="code" autocomplete="one-time-code"></label><button>Sign in</button></form>`)
	a.mux.HandleFunc("POST /session", a.signIn)
	a.mux.HandleFunc("/account", a.account)
	a.mux.HandleFunc("/total", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, map[bool]string{false: "$18", true: "$18.50"}[a.Broken.Load()])
	})
	a.mux.HandleFunc("POST /pay", func(w http.ResponseWriter, _ *http.Request) {
		a.Payments.Add(1)
		w.WriteHeader(http.StatusCreated)
	})
	a.mux.HandleFunc("/boom", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	a.mux.HandleFunc("/receipt", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="receipt.txt"`)
		fmt.Fprint(w, "Paid in full")
	})
	a.mux.HandleFunc("/orders/{id}", func(w http.ResponseWriter, r *http.Request) {
		writePage(w, "<h1>Order "+html.EscapeString(r.PathValue("id")+" "+r.FormValue("note"))+"</h1>")
	})
	server := httptest.NewServer(a.mux)
	t.Cleanup(server.Close)
	a.URL = strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	return a
}

// Page serves a body at a path.
func (a *App) Page(path, body string) {
	a.mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { writePage(w, body) })
}

func writePage(w http.ResponseWriter, body string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	fmt.Fprint(w, "<!doctype html><title>Tea desk</title>"+body)
}

// ExpireSessions signs everyone out on the server's side.
func (a *App) ExpireSessions() { a.sessions.Clear() }

func (a *App) signIn(w http.ResponseWriter, r *http.Request) {
	user, codeFits := r.FormValue("user"), false
	for _, age := range []time.Duration{0, 30 * time.Second} {
		code, _ := secrets.Code(Seed, time.Now().Add(-age))
		codeFits = codeFits || code == r.FormValue("code")
	}
	if r.FormValue("password") != Password || user == "two-step" && !codeFits {
		writePage(w, "<p>Refused: "+html.EscapeString(r.FormValue("password")))
		return
	}
	session := rand.Text()
	a.sessions.Store(session, user)
	a.SignIns.Add(1)
	http.SetCookie(w, &http.Cookie{Name: "session", Value: session, Path: "/", HttpOnly: true})
	writePage(w, `<script>localStorage.badge = "gold"; location.replace("/account")</script>`)
}

func (a *App) account(w http.ResponseWriter, r *http.Request) {
	if cookie, err := r.Cookie("session"); err == nil {
		if user, ok := a.sessions.Load(cookie.Value); ok {
			writePage(w, `<h1>Signed in</h1><p data-testid="user">`+html.EscapeString(user.(string))+
				`</p><p id="badge"></p><script>badge.textContent = "Badge: " + localStorage.badge</script>`)
			return
		}
	}
	http.Redirect(w, r, "/sign-in", http.StatusSeeOther)
}

// Login writes a login that signs in as user, with the secrets PASSWORD and SEED.
func (p Project) Login(user string) {
	p.t.Helper()
	p.File(".porthole/logins/"+user+".json", `{"steps": [
		{"action": "open", "url": "/sign-in"},
		{"action": "fill", "label": "User", "value": "`+user+`"},
		{"action": "fill", "label": "Password", "value": "{{secret.PASSWORD}}"},
		{"action": "fill", "label": "Code", "value": "{{totp.SEED}}"},
		{"action": "click", "role": "button", "name": "Sign in"},
		{"action": "expect", "text": "Signed in"}]}`)
}

// UseSecrets puts the App's secrets in the environment. Such a test cannot be parallel.
func UseSecrets(t testing.TB) {
	t.Setenv(secrets.EnvPrefix+"PASSWORD", Password)
	t.Setenv(secrets.EnvPrefix+"SEED", Seed)
}

// Tour writes a journey named "tour" that uses nearly every action and option on the App, and passes.
func (p Project) Tour() {
	p.t.Helper()
	p.Login("two-step")
	p.File("label.txt", "Sencha")
	p.JourneyWith("order", `"params": {"note": "none"},`,
		`{"action": "open", "url": "/orders/41?note={{note}}"}`,
		`{"action": "extract", "urlPattern": "/orders/(\\d+)", "as": "order"}`,
		`{"action": "expect", "role": "heading", "name": "Order 41 {{note}}"}`)
	p.JourneyWith("tour", `"params": {"who": "Ann \"A\" O'Neil & co", "gift": ""}, "allowErrors": ["/boom"],`,
		`{"action": "login", "value": "two-step"}`,
		`{"action": "expect", "url": "/account", "title": "Tea desk", "text": "Badge: gold"}`,
		`{"action": "viewport", "value": "900x700"}`,
		`{"action": "open", "url": "/"}`,
		`{"action": "group", "role": "dialog", "name": "Cookies", "steps": [{"action": "click", "text": "Accept"}]}`,
		`{"action": "click", "text": "No such offer", "skipIfMissing": true}`,
		`{"action": "fill", "label": "Name", "value": "{{who}}"}`,
		`{"action": "fill", "label": "No such field", "value": "{{gift}}", "skipIfEmpty": true}`,
		`{"action": "fill", "label": "Size", "value": "Large"}`,
		`{"action": "fill", "label": "Gift wrap", "value": "true"}`,
		`{"action": "type", "placeholder": "Search", "value": "oolong"}`,
		`{"action": "press", "keys": "Enter"}`,
		`{"action": "expect", "text": "Searched oolong"}`,
		`{"action": "expect", "label": "Name", "value": "{{who}}"}`,
		`{"action": "expect", "label": "Gift wrap", "state": "checked"}`,
		`{"action": "hover", "text": "More"}`,
		`{"action": "click", "role": "button", "name": "Archive"}`,
		`{"action": "click", "role": "button", "name": "Delete", "within": {"role": "row", "text": "Bob"}}`,
		`{"action": "dialog", "accept": true}`,
		`{"action": "expect", "role": "row", "count": 1}`,
		`{"action": "expect", "text": "Bob", "state": "hidden"}`,
		`{"action": "drag", "text": "Leaf", "to": {"testid": "pot"}}`,
		`{"action": "upload", "label": "Label file", "files": ["label.txt"]}`,
		`{"action": "expect", "text": "Archived Dropped Uploaded label.txt"}`,
		`{"action": "click", "text": "Gateway"}`,
		`{"action": "click", "text": "Pay now", "gate": true}`,
		`{"action": "expect", "request": "POST /pay 201"}`,
		`{"action": "expect", "testid": "total", "text": "$18"}`,
		`{"action": "download", "text": "Receipt", "as": "receipt"}`,
		`{"action": "expect", "file": "{{receipt}}", "text": "Paid in full"}`,
		`{"action": "extract", "label": "Name", "as": "name"}`,
		`{"action": "use", "value": "order", "params": {"note": "{{name}}"}}`,
		`{"action": "expect", "text": "Order {{order}} {{who}}"}`,
		`{"action": "expect", "text": "Optional extra", "timeout": 100, "allowFailure": true}`)
}
