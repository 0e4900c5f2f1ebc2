package panes

import "testing"

func TestHostOf(t *testing.T) {
	for typed, want := range map[string]string{
		" Shop.Test ": "shop.test", "https://login.example.com:8443/a?b": "login.example.com", "shop.test.": "shop.test",
		"bücher.test": "xn--bcher-kva.test", "my_vm:3000": "my_vm", "192.168.56.10:80": "192.168.56.10", "fd00::1": "fd00::1",
		"": "", "*.test": "", "a.*.test": "", "com": "", "two words": "", "good.test@other.test": "", "a..b": "",
	} {
		if got, err := hostOf(typed); got != want || (err == nil) != (want != "") {
			t.Errorf("hostOf(%q) = %q, %v; want %q", typed, got, err, want)
		}
	}
}
