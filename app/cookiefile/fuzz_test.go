package cookiefile

import (
	"slices"
	"testing"
)

func FuzzParse(f *testing.F) {
	own, _ := Format(jar)
	f.Add(own)
	f.Add([]byte("# Netscape HTTP Cookie File\n#HttpOnly_.shop.test\tTRUE\t/\tTRUE\t2000000000\tsid\ta=b\nlocalhost\tFALSE\t/\tFALSE\tNaN\tseen\n"))
	f.Add([]byte(`[{"name": "a", "domain": "localhost", "expirationDate": 1e300, "sameSite": "no_restriction"}]`))
	f.Fuzz(func(t *testing.T, data []byte) {
		read, err := Parse(data)
		if err != nil || len(read.Cookies) == 0 {
			return
		}
		exported, err := Format(read.Cookies)
		again, parseErr := Parse(exported)
		if err != nil || parseErr != nil || !slices.Equal(again.Cookies, read.Cookies) {
			t.Fatalf("%+v is exported and read as %+v: %v, %v", read.Cookies, again.Cookies, err, parseErr)
		}
	})
}
