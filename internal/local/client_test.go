package local

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestReachesLocalNamesOverSelfSignedTLS(t *testing.T) {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	response, err := Get(t.Context(), strings.Replace(server.URL, "127.0.0.1", "shop.localhost", 1))
	if err != nil {
		t.Fatal(err)
	}
	if response.Body.Close(); response.StatusCode != http.StatusNotFound {
		t.Errorf("status %d", response.StatusCode)
	}
}

// 0.0.0.0 is no local name, yet without the guard it would reach this test's own server.
func TestRefusesOtherHosts(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	address := strings.Replace(server.URL, "127.0.0.1", "0.0.0.0", 1)
	if _, err := Get(t.Context(), address); err == nil || !strings.Contains(err.Error(), "is not this machine") {
		t.Errorf("got %v", err)
	}
	response, err := Get(WithHosts(t.Context(), []string{"0.0.0.0"}), address)
	if err != nil {
		t.Fatalf("once the person has added it: %v", err)
	}
	response.Body.Close()
}
