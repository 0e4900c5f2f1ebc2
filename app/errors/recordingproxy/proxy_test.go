package recordingproxy

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/net/websocket"

	pt "porthole/app/project/projecttest"
	"porthole/browserpane/history"
)

func start(t *testing.T, mux http.Handler) (*Proxy, chan history.Request) {
	site := httptest.NewServer(mux)
	t.Cleanup(site.Close)
	seen := make(chan history.Request, 10)
	proxy, err := Start(site.URL, Observer{Began: func() {}, Ended: func(e history.Request) { seen <- e }})
	pt.Must(t, err)
	t.Cleanup(proxy.Close)
	return proxy, seen
}

func TestCookiesRedirectsAndFormsStayOnTheProxy(t *testing.T) {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /sign-in", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Origin") != "http://"+r.Host || r.FormValue("user") != "ann" {
			http.Error(w, "foreign origin", http.StatusForbidden)
			return
		}
		w.Header().Set("Set-Cookie", "session=ann; Domain=shop.test; Path=/")
		http.Redirect(w, r, "http://"+r.Host+"/cart?a=1;b", http.StatusSeeOther)
	})
	mux.HandleFunc("GET /cart", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.Header().Set("Content-Encoding", "gzip")
		w.WriteHeader(http.StatusInternalServerError)
		zipped := gzip.NewWriter(w)
		fmt.Fprintf(zipped, `%s %s <form action="http://%s/pay">`, r.Header.Get("Cookie"), r.URL.RawQuery, r.Host)
		zipped.Close()
	})
	proxy, seen := start(t, mux)

	jar, _ := cookiejar.New(nil)
	request, _ := http.NewRequest("POST", proxy.URL()+"/sign-in", strings.NewReader("user=ann"))
	request.Header = http.Header{"Origin": {proxy.URL()}, "Content-Type": {"application/x-www-form-urlencoded"}}
	response, err := (&http.Client{Jar: jar}).Do(request)
	pt.Must(t, err)
	defer response.Body.Close()
	if page, _ := io.ReadAll(response.Body); string(page) != `session=ann a=1;b <form action="`+proxy.URL()+`/pay">` {
		t.Errorf("got %d %s", response.StatusCode, page)
	}

	recorded := map[string]history.Request{}
	for range 2 {
		e := <-seen
		recorded[e.Label()] = e
	}
	if post := recorded["POST /sign-in"]; post.RequestBody.Text != "user=ann" || post.URL != proxy.Target()+"/sign-in" {
		t.Errorf("recorded %+v", post)
	}
	if page := recorded["GET /cart"]; page.Status != 500 || !strings.HasPrefix(page.ResponseBody.Text, "session=ann") {
		t.Errorf("recorded %d %q", page.Status, page.ResponseBody.Text)
	}
}

func TestStreamsAndSocketsPassAsTheyGo(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("/socket", websocket.Handler(func(c *websocket.Conn) { _, _ = io.Copy(c, c) }))
	mux.HandleFunc("/stream", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", r.FormValue("type"))
		fmt.Fprintln(w, "data: first")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	proxy, _ := start(t, mux)

	for _, kind := range []string{"text/event-stream", "text/html"} {
		response, err := http.Get(proxy.URL() + "/stream?type=" + kind)
		pt.Must(t, err)
		if line, _ := bufio.NewReader(response.Body).ReadString('\n'); line != "data: first\n" {
			t.Errorf("%s gave %q", kind, line)
		}
		response.Body.Close()
	}

	socket, err := websocket.Dial("ws"+strings.TrimPrefix(proxy.URL(), "http")+"/socket", "", proxy.URL())
	pt.Must(t, err)
	defer socket.Close()
	fmt.Fprintln(socket, "hello")
	if line, _ := bufio.NewReader(socket).ReadString('\n'); line != "hello\n" {
		t.Errorf("the socket gave %q", line)
	}
}

func TestForeignHostIsRefused(t *testing.T) {
	proxy, _ := start(t, http.NotFoundHandler())
	request, _ := http.NewRequest("GET", proxy.URL(), nil)
	request.Host = "rebound.example:80"
	response, err := http.DefaultClient.Do(request)
	pt.Must(t, err)
	if response.Body.Close(); response.StatusCode != http.StatusForbidden {
		t.Errorf("status %d", response.StatusCode)
	}
}

func TestOriginIsReplacedAcrossReads(t *testing.T) {
	page := iotest.OneByteReader(strings.NewReader(`"http://a:30/x" http://a:301/ http://a:30 http://a:3`))
	if got, _ := io.ReadAll(replacingOrigin(page, "http://a:30", "P")); string(got) != `"P/x" http://a:301/ P http://a:3` {
		t.Errorf("got %s", got)
	}
}
