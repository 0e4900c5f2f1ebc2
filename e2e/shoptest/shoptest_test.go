package shoptest

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"testing"

	pt "porthole/app/project/projecttest"
)

func TestShopWorksUntilItIsBroken(t *testing.T) {
	t.Parallel()
	shop := StartDev(t)
	jar, _ := cookiejar.New(nil)
	expect := func(method, path, body string, status int, text string) {
		t.Helper()
		request, _ := http.NewRequest(method, shop.URL+path, strings.NewReader(body))
		response, err := (&http.Client{Jar: jar}).Do(request)
		pt.Must(t, err)
		defer response.Body.Close()
		if got, _ := io.ReadAll(response.Body); response.StatusCode != status || !strings.Contains(string(got), text) {
			t.Errorf("%s %s: got %d %s, want %d with %s", method, path, response.StatusCode, got, status, text)
		}
	}
	buy := func(total string) {
		t.Helper()
		expect("POST", "/api/cart", `{"tea": 1}`, 200, `"total":900`)
		expect("POST", "/api/cart", `{"tea": 2}`, 200, `"total":2000`)
		expect("POST", "/api/coupon", `{"code": "summer"}`, 200, `"total":`+total)
	}

	expect("GET", "/src/Cart.tsx", "", 200, "PayButton")
	expect("GET", "/api/teas?q=oolong", "", 200, "Milk Oolong")
	expect("POST", "/api/sign-in", `{"email": "`+Email+`", "password": "wrong"}`, 401, "don't match")
	expect("POST", "/api/sign-in", `{"email": "`+Email+`", "password": "`+Password+`"}`, 200, "Ann")
	buy("1800")
	expect("POST", "/api/checkout", "{}", 200, `{"id":1,"total":1800,"email":"`+Email)

	shop.Apply(BreakDiscount, BreakCheckout, BreakSearch)
	shop.Rebuild()
	expect("GET", "/api/teas?q=oolong", "", 200, "[]")
	buy("1900")
	expect("POST", "/api/checkout", "{}", 500, "went wrong")
}
