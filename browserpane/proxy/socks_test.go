package proxy

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

func TestABrowserGetsHTTP2OnlyFromAServerThatSpeaksIt(t *testing.T) {
	t.Parallel()
	p, err := Start(Options{
		Dial: new(net.Dialer).DialContext, Inspects: func(string) bool { return true }, Trust: func(string, []byte) {},
		Admit: func(int, *http.Request) Admission { return Admission{} }, Unreachable: func(string, error) {},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	for _, scheme := range []string{"socks5", "http"} {
		for _, want := range []string{"HTTP/2.0", "HTTP/1.1"} {
			server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Proto, r.RequestURI) }))
			server.EnableHTTP2 = want == "HTTP/2.0"
			server.StartTLS()
			t.Cleanup(server.Close)
			through, _ := url.Parse(strings.Replace(p.URL(), "http", scheme, 1))
			browser := &http.Transport{Proxy: http.ProxyURL(through), TLSClientConfig: devTLS(), ForceAttemptHTTP2: true}
			response, err := browser.RoundTrip(httptest.NewRequestWithContext(t.Context(), http.MethodGet, server.URL+"/a%2Fb?c", nil))
			if err != nil {
				t.Fatal(err)
			}
			body, _ := io.ReadAll(response.Body)
			if response.Body.Close(); response.Proto != want || string(body) != want+"/a%2Fb?c" {
				t.Errorf("through %s, the browser spoke %s and the server got %s; want %s", scheme, response.Proto, body, want)
			}
		}
	}
}
