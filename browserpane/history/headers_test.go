package history

import (
	"net/http"
	"reflect"
	"testing"
)

func TestAHeaderIsUnpackedAsItWas(t *testing.T) {
	t.Parallel()
	for _, header := range []http.Header{{}, {"Set-Cookie": {"a=1", "b=2"}, "Referer": {"http://localhost:3000/"}, "X-Empty": {""}}} {
		if got := pack(header).unpack(); !reflect.DeepEqual(got, header) {
			t.Errorf("%v came back as %v", header, got)
		}
	}
	if got := packedHeader("").unpack(); got != nil {
		t.Errorf("no header came back as %v", got)
	}
}
