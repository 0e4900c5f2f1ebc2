package browserpane

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"porthole/browserpane/source"
)

// A bundle with its map inline can be this large.
const maxScriptBytes = 64 << 20

// Sources returns a resolver that reads scripts and their maps from development hosts, and from no other.
func (b *Browser) Sources() *source.Resolver { return source.NewResolver(b.fetchScript) }

// MapStack rewrites a stack in terms of the project's files.
func (g *Guard) MapStack(ctx context.Context, stack string) string {
	return g.Redact(g.pane.browser.Sources().Stack(ctx, stack))
}

func (b *Browser) fetchScript(ctx context.Context, address string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	response, err := b.askDevHost(ctx, http.MethodGet, address)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", address, response.Status)
	}
	return io.ReadAll(io.LimitReader(response.Body, maxScriptBytes))
}

// Answers reports whether a development server is up at an address's origin.
func (b *Browser) Answers(ctx context.Context, address string) bool {
	response, err := b.askDevHost(ctx, http.MethodHead, originOf(address))
	if err == nil {
		response.Body.Close()
	}
	return err == nil
}

func (b *Browser) askDevHost(ctx context.Context, method, address string) (*http.Response, error) {
	if b.hosts.check(address, false) != nil || !b.hosts.IsDev(hostOf(address), false) {
		return nil, &NotLocalError{URL: address}
	}
	request, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return nil, err
	}
	return b.hosts.Transport().RoundTrip(request) // which follows no redirect
}
