package secrets

import (
	"strings"
	"testing"

	"github.com/zalando/go-keyring"
)

func TestALongValueIsKeptInEntriesThatTheKeychainTakes(t *testing.T) {
	keyring.MockInit()
	t.Setenv(busVariable, "disabled:")
	k, ctx := keyringOf{t.TempDir()}, t.Context()
	var earlier []string
	for _, value := range []string{strings.Repeat("茶", 9000), "porthole-parts x 2", strings.Repeat("a", partSize+1), "short", strings.Repeat("b", 4000), ""} {
		err := k.set(ctx, "state", value)
		if value == "" {
			err = k.delete(ctx, "state")
		}
		if got, found, getErr := k.get(ctx, "state"); err != nil || getErr != nil || got != value || found != (value != "") {
			t.Fatalf("%.20q came back as %.20q: %v, %v", value, got, err, getErr)
		}
		for _, part := range earlier {
			if _, found, _ := k.getEntry(ctx, part); found {
				t.Errorf("%s is left", part)
			}
		}
		entry, _, _ := k.getEntry(ctx, "state")
		earlier = partsOf("state", entry)
		for _, key := range append(earlier, "state") {
			if text, _, _ := k.getEntry(ctx, key); len(text) > 2000 {
				t.Errorf("%s has %d bytes", key, len(text))
			}
		}
	}
}
