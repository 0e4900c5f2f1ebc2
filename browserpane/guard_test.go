package browserpane_test

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	bp "porthole/browserpane"
	"porthole/browserpane/browsertest"
	"porthole/browserpane/engine"
)

func text(s string) bp.Spot { return bp.Spot{Target: bp.Target{Text: s}} }

// driven is a pane that a test drives, with helpers that fail the test.
type driven struct {
	*testing.T
	*bp.Page
	pane *bp.Pane
	ctx  context.Context
}

func drive(t *testing.T, b *bp.Browser, address string) driven {
	t.Helper()
	pane, page := browsertest.Drive(t, b)
	d := driven{t, page, pane, t.Context()}
	if address != "" {
		d.did(page.Open(d.ctx, address))
	}
	return d
}

func (d driven) ok(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d driven) did(_ bp.Effect, err error) {
	d.Helper()
	d.ok(err)
}

func (d driven) click(label string) error {
	_, err := d.Click(d.ctx, text(label), bp.ClickOptions{})
	return err
}

func (d driven) sees(label string) {
	d.Helper()
	d.ok(d.With(bp.StepOptions{Timeout: 30 * time.Second}).Check(d.ctx, bp.Condition{Target: bp.Target{Text: label}}))
}

func (d driven) snapshot() string {
	d.Helper()
	outline, err := d.Outline(d.ctx, bp.Target{})
	d.ok(err)
	snapshot, err := outline.Render("", 1)
	d.ok(err)
	return snapshot
}

// history is everything that the guard tells of the past.
func (d driven) history() string {
	return fmt.Sprintf("%+v %+v %+v %s", d.Console(0), d.Events(0), d.State(), d.HAR(d.Requests(0)))
}

func (d driven) wantNotLocal(what string, err error) {
	d.Helper()
	if !errors.As(err, new(*bp.NotLocalError)) {
		d.Errorf("%s: got %v", what, err)
	}
}

// personOpens has the person load a page while nobody drives, and then takes another turn.
func (d *driven) personOpens(address, title string) {
	d.Helper()
	d.Release()
	d.ok(d.pane.Navigate(address))
	ticker := time.NewTicker(10 * time.Millisecond)
	defer ticker.Stop()
	for deadline := time.Now().Add(time.Minute); d.pane.State().Title != title || d.pane.State().Loading; <-ticker.C {
		if time.Now().After(deadline) {
			d.Fatalf("the person sees %+v", d.pane.State())
		}
	}
	page, err := d.pane.Guard().Drive(d.ctx, "test")
	d.ok(err)
	d.Page = page
}

// remoteSite serves a page under a name that is not local, and counts its visits.
func remoteSite(t *testing.T, html string) (string, *atomic.Int32) {
	visits := new(atomic.Int32)
	return browsertest.Remote(browsertest.ServeHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/away" {
			visits.Add(1)
		}
		browsertest.HTML(html)(w, r)
	}))), visits
}

func TestWhatIsLocal(t *testing.T) {
	t.Parallel()
	options := browsertest.Options(t)
	options.LookupHost = func(_ context.Context, host string) ([]string, error) {
		return map[string][]string{"app.test": {"127.0.0.1"}, "mac.local": {"::1"}, "half.test": {"127.0.0.1", "192.0.2.1"},
			"vm.test": {"192.0.2.1"}, "loop.example": {"127.0.0.1"}}[host], nil
	}
	b := browsertest.NewWith(t, options)
	b.SetAllowedHosts([]string{"Added.Example"})
	for address, want := range map[string]bool{
		"http://localhost:3000/a": true, "https://LOCALHOST./": true, "http://127.8.9.1": true, "http://[::1]:80": true,
		"http://a.b.localhost": true, "http://app.test": true, "http://mac.local": true, "https://added.example/x": true,
		"http://vm.test": false, "http://half.test": false, "http://unknown.test": false, "http://loop.example": false,
		"http://sub.added.example": false, "http://localhost.remote.example": false, "http://notlocalhost": false,
		"http://localhost@remote.example": false, "http://user:pw@localhost": false, `http://remote.example\@localhost`: false,
		`http://remote.example\.localhost`: false, "http://remote.example#.localhost": false, "http://0.0.0.0": false,
		"http://127.0.0.1.remote.example": false, "file:///etc/hostname": false, "file://localhost/etc": false,
		"javascript:1": false, "data:text/html,x": false, "wails://wails/": false, "about:blank": false, "": false,
	} {
		if b.IsLocal(address) != want {
			t.Errorf("%q: local should be %v", address, want)
		}
	}
}

func TestThePageCannotTakeADriverElsewhere(t *testing.T) {
	t.Parallel()
	remote, visits := remoteSite(t, "<h1>Remote</h1>")
	away := remote + "/away"
	mux := http.NewServeMux()
	mux.Handle("/redirect", http.RedirectHandler(away, http.StatusFound))
	mux.Handle("/", browsertest.HTML(strings.ReplaceAll(`<h1>Home</h1><a href=AWAY>Link</a> <a href=/redirect>Redirect</a>
		<form action=AWAY method=post><button>Form</button></form><button onclick="location = 'AWAY'">Script</button>
		<button onclick="window.open('AWAY')">Popup</button><a href=AWAY target=_blank>Tab</a>
		<a href=/redirect target=_blank>Detour</a><button onclick="setTimeout(() => location = 'AWAY', 100)">Later</button>
		<iframe srcdoc="<a href=AWAY>Framed</a> <a href=AWAY target=_top>Top</a>"></iframe>`, "AWAY", away)))
	home := browsertest.ServeHandler(t, mux)
	b := browsertest.New(t)
	d := drive(t, b, home)

	for _, address := range []string{away, home + "/redirect"} {
		_, err := d.Open(d.ctx, address)
		d.wantNotLocal(address, err)
	}
	for _, label := range []string{"Link", "Redirect", "Form", "Script", "Popup", "Tab", "Detour", "Later", "Top", "Framed"} {
		d.wantNotLocal(label, d.click(label))
		d.sees("Home")
	}
	if tabs := d.pane.State().Tabs; visits.Load() != 0 || len(tabs) != 1 {
		t.Errorf("the remote site had %d visits, and the tabs are %+v", visits.Load(), tabs)
	}

	b.SetAllowedHosts([]string{browsertest.RemoteHost})
	d.ok(d.click("Link"))
	d.sees("Remote")
}

func TestThePersonsOtherSiteIsNeitherReadNorUsed(t *testing.T) {
	t.Parallel()
	remote, _ := remoteSite(t, `<title>Bank</title><button onclick="document.title = 'Clicked'">Balance</button>
		<script>console.log("balance"); fetch("/balance"); document.cookie = "bank=1"</script>`)
	local := browsertest.Serve(t, "<h1>Home</h1>")
	d := drive(t, browsertest.New(t), local)
	d.personOpens(remote+"/accounts", "Bank")

	second := func(_ any, err error) error { return err }
	for what, err := range map[string]error{
		"click": d.click("Balance"), "outline": second(d.Outline(d.ctx, bp.Target{})), "pdf": second(d.PDF(d.ctx)),
		"picture": second(d.Screenshot(d.ctx, bp.ScreenshotOptions{})), "back": second(d.Back(d.ctx)), "reload": second(d.Reload(d.ctx)),
		"keys": second(d.Press(d.ctx, bp.Target{}, []engine.KeyEvent{{Key: "Enter"}})), "close": second(d.Tab(d.ctx, "close")),
		"check": d.Check(d.ctx, bp.Condition{Title: "Bank"}), "cookie": d.SetCookie(d.ctx, engine.Cookie{Name: "a"}),
	} {
		d.wantNotLocal(what, err)
	}
	if cookies, err := d.Cookies(d.ctx); len(cookies) > 0 || err != nil {
		t.Errorf("cookies: %v, %v", cookies, err)
	}
	for _, leak := range []string{"balance", "accounts", "Bank"} {
		if strings.Contains(d.history(), leak) {
			t.Errorf("%q is in %s", leak, d.history())
		}
	}

	d.did(d.Open(d.ctx, local))
	if tabs := d.pane.State().Tabs; len(tabs) != 2 || tabs[0].Title != "Bank" {
		t.Errorf("the person's page was not kept: %+v", tabs)
	}
}

func TestAFrameFromElsewhereIsOpaque(t *testing.T) {
	t.Parallel()
	inner := browsertest.Serve(t, `<body><script>document.body.append("Nested c" + "ard"); console.log(document.body.innerText)</script>`)
	remote, _ := remoteSite(t, `<body style="background:red"><input aria-label=Card><p>Remote card</p><iframe src=`+inner+`></iframe>
		<script>console.log("card"); onclick = onkeydown = () => top.postMessage("used", "*")</script>`)
	d := drive(t, browsertest.New(t), browsertest.Serve(t, `<button>Before</button>
		<iframe src=`+remote+` style="position:fixed;left:0;top:100px;width:400px;height:300px"></iframe>
		<script>onmessage = (e) => document.title = e.data</script>`))

	if seen := d.snapshot() + d.history(); strings.Contains(strings.ToLower(seen), "card") || !strings.Contains(seen, "opaque") {
		t.Errorf("got %s", seen)
	}
	frames, err := d.Frames(d.ctx)
	if err != nil || len(frames) != 2 || frames[1].Local {
		t.Errorf("frames: %+v, %v", frames, err)
	}
	_, err = d.Click(d.ctx, bp.Spot{Point: &bp.Point{X: 50, Y: 120}}, bp.ClickOptions{})
	d.wantNotLocal("click at a point", err)
	quick := d.With(bp.StepOptions{Timeout: 50 * time.Millisecond})
	if _, err = quick.Click(d.ctx, bp.Spot{Target: bp.Target{Selector: "iframe"}}, bp.ClickOptions{}); err == nil {
		t.Error("the frame's element was clicked")
	}
	_, err = d.Press(d.ctx, bp.Target{Text: "Before"}, []engine.KeyEvent{{Key: "Tab"}, {Key: "x"}})
	d.wantNotLocal("keys after Tab", err)

	picture, err := d.Screenshot(d.ctx, bp.ScreenshotOptions{})
	d.ok(err)
	if got := picture.RGBAAt(380, 380); got == (color.RGBA{R: 255, A: 255}) {
		t.Error("the frame is in the picture")
	}
	if raw, _ := d.pane.Picture(d.ctx); raw.RGBAAt(380, 380) != (color.RGBA{R: 255, A: 255}) || d.State().Title != "" {
		t.Errorf("the frame did not load, or was used: %q", d.State().Title)
	}
}

func countRed(picture *image.RGBA) (n int) {
	for i := 0; i < len(picture.Pix); i += 4 {
		if picture.Pix[i] > 200 && picture.Pix[i+1] < 100 {
			n++
		}
	}
	return n
}

func TestAPasswordAppearsNowhere(t *testing.T) {
	t.Parallel()
	const password = `Zq7 "tea&<é/42`
	mux := http.NewServeMux()
	mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/plain")
		_, _ = io.Copy(w, r.Body)
	})
	mux.Handle("/", browsertest.HTML(`<style>input, #echo { color: red; font-size: 30px; caret-color: black }</style>
		<input id=p type=password aria-label=Password oninput="setAttribute('value', value); console.log('typed ' + value)"><p id=echo></p>
		<button onclick="p.type = 'text'">Show</button><button onclick="alert(p.value)">Alert</button>
		<button id=leak>Leak</button><script>leak.onclick = () => { const v = p.value
			echo.textContent = document.title = v; history.pushState(0, "", "?q=" + encodeURIComponent(v))
			console.log({v}, JSON.stringify(JSON.stringify({v})), btoa(unescape(encodeURIComponent("ann:" + v))))
			fetch("/echo?q=" + v.replace("&", "%26"), {method: "POST", body: new URLSearchParams({q: v}), headers: {"X-Q": encodeURIComponent(v)}})
			throw new Error(v) }</script>`))
	site := browsertest.ServeHandler(t, mux)
	field := bp.Target{Label: "Password"}

	for how, enter := range map[string]func(driven){
		"filled":  func(d driven) { d.did(d.Fill(d.ctx, field, entry(password))) },
		"by keys": func(d driven) { d.did(d.Press(d.ctx, field, keysOf(password))) },
	} {
		t.Run(how, func(t *testing.T) {
			d := drive(t, browsertest.New(t), site)
			enter(d)
			d.ok(d.click("Show"))
			d.ok(d.click("Leak"))

			quick := d.With(bp.StepOptions{Timeout: time.Millisecond})
			var told []any
			for _, c := range []bp.Condition{
				{Target: field, Value: new(password)}, {Target: bp.Target{Text: "Zq7", Match: "substring"}}, {Title: "Zq7"},
				{Target: bp.Target{Text: "^Zq", Match: "regex"}}, {Target: bp.Target{Selector: "input[value^=Z]"}}, {URL: "Zq7"},
			} {
				err := quick.Check(d.ctx, c)
				if told = append(told, err); err == nil {
					t.Errorf("the password could be matched by %+v", c)
				}
			}
			for _, attribute := range []string{"", "value", "VALUE"} {
				value, err := quick.Extract(d.ctx, field, attribute)
				told = append(told, value.Shown, err)
			}
			body, _ := d.Inspect(d.ctx, bp.Target{Selector: "body"})
			fields, _ := d.Fields(d.ctx, map[string]string{"all": "input, p"})
			told = append(told, body, fields, d.snapshot())

			picture, err := d.Screenshot(d.ctx, bp.ScreenshotOptions{})
			d.ok(err)
			if raw, _ := d.pane.Picture(d.ctx); countRed(raw) == 0 || countRed(picture) > 0 {
				t.Errorf("%d pixels of the password's %d are in the picture", countRed(picture), countRed(raw))
			}
			d.ok(d.click("Alert"))
			all := fmt.Sprint(append(told, d.click("Show"), d.history())...)
			for _, leak := range []string{"/42", "%2F42", `Zq7 "tea`, base64.StdEncoding.EncodeToString([]byte("ann:" + password))[8:20]} {
				if at := strings.Index(all, leak); at >= 0 {
					t.Errorf("leaked: %s", all[max(0, at-80):at+len(leak)])
				}
			}
		})
	}
}

func keysOf(text string) (keys []engine.KeyEvent) {
	for _, char := range text {
		keys = append(keys, engine.KeyEvent{Key: string(char)})
	}
	return keys
}

func TestCookiesAndTokensAppearNowhere(t *testing.T) {
	t.Parallel()
	mux := http.NewServeMux()
	mux.HandleFunc("/login", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Set-Cookie", "sid=LEAK-cookie-1; Path=/")
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"user":"ann","auth":{"accessToken":"LEAK-body-2"}}`)
	})
	mux.Handle("/", browsertest.HTML(`<input type=hidden name=csrf_token value=LEAK-form-3><script type=module>
		const mark = "LE" + "AK", {auth} = await (await fetch("/login?api_key=" + mark + "-query-4")).json()
		await fetch("/me", {headers: {Authorization: "Bearer " + mark + "-header-5"}})
		console.log(document.cookie, auth.accessToken); document.body.append(document.cookie, " ready")</script>`))
	d := drive(t, browsertest.New(t), browsertest.ServeHandler(t, mux))
	d.sees("ready")
	cookies, err := d.Cookies(d.ctx)
	d.ok(err)
	body, err := d.Inspect(d.ctx, bp.Target{Selector: "body"})
	d.ok(err)
	all := fmt.Sprint(cookies, body, d.snapshot(), d.history())
	if at := strings.Index(all, "LEAK"); at >= 0 {
		t.Errorf("leaked: %s", all[max(0, at-80):at+20])
	}
	if !strings.Contains(all, "sid=[hidden]") || !strings.Contains(all, url.QueryEscape("ann")) {
		t.Errorf("more than the secrets is gone: %s", all)
	}
}

func TestOneDriverAtATime(t *testing.T) {
	t.Parallel()
	d := drive(t, browsertest.New(t), "")
	guard := d.pane.Guard()
	queued := make(chan *bp.Page)
	go func() {
		page, _ := guard.Drive(d.ctx, "test")
		queued <- page
	}()
	if _, err := guard.Drive(d.ctx, "another agent"); err == nil || !strings.Contains(err.Error(), "in use by test") {
		t.Errorf("got %v", err)
	}
	select {
	case <-queued:
		t.Fatal("two drove at once")
	default:
	}
	d.Release()
	(<-queued).Release()
	if err := d.click("Go"); err == nil {
		t.Error("a released page still works")
	}
}

func TestTakeOverStopsAWaitingStepBeforeItsInput(t *testing.T) {
	t.Parallel()
	waiting := make(chan struct{})
	mux := http.NewServeMux()
	mux.HandleFunc("/scrolled", func(http.ResponseWriter, *http.Request) { close(waiting) })
	mux.Handle("/", browsertest.HTML(`<body onscroll="onscroll = null; fetch('/scrolled')"><div style="height:3000px"></div><button>Go</button><div style="position:fixed;inset:0"></div>`))
	d := drive(t, browsertest.New(t), browsertest.ServeHandler(t, mux))
	go func() {
		<-waiting
		d.pane.TakeOver()
	}()
	_, err := d.With(bp.StepOptions{Timeout: time.Hour}).Click(d.ctx, text("Go"), bp.ClickOptions{})
	if !errors.Is(err, bp.ErrTakenOver) || errors.As(err, new(*bp.UncertainError)) || !errors.Is(d.click("Go"), bp.ErrTakenOver) {
		t.Errorf("got %v", err)
	}
}

func TestTheOutlineOnATargetIsShownButNeverPictured(t *testing.T) {
	t.Parallel()
	d := drive(t, browsertest.New(t), browsertest.Serve(t, `<div onclick="document.getAnimations()[0].pause()"
		style="position:fixed;left:50px;top:50px;width:100px;height:50px">Go</div>`))
	d.pane.Show(image.Rect(0, 0, 400, 300))
	d.ok(d.click("Go"))
	white := color.RGBA{R: 255, G: 255, B: 255, A: 255}
	if seen, err := d.pane.Picture(d.ctx); err != nil || seen.RGBAAt(47, 75) == white {
		t.Errorf("the person sees no outline: %v", err)
	}
	if picture, err := d.Screenshot(d.ctx, bp.ScreenshotOptions{}); err != nil || picture.RGBAAt(47, 75) != white {
		t.Errorf("the outline is in the picture: %v", err)
	}
}
