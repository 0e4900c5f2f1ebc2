package devserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"porthole/internal/local"
)

// A page is what a server answered when asked for its front page.
type page struct {
	origin string
	status int // 0 if it does not speak HTTP
	isHTML bool
	title  string
}

// up tells a server from a proxy that answers in its absence.
func up(status int) bool {
	return status != 0 && status != http.StatusBadGateway && status != http.StatusServiceUnavailable && status != http.StatusGatewayTimeout
}

// Answers reports whether a server is up at address. An error page counts: the server is there to give it.
func Answers(ctx context.Context, address string) bool {
	response, err := local.Get(ctx, address)
	if err != nil {
		return false
	}
	response.Body.Close()
	return up(response.StatusCode)
}

// fetchPage follows redirects within the site, since many front pages lead to a sign-in page.
func fetchPage(ctx context.Context, origin string) (page, error) {
	found := page{origin: origin}
	for address, hops := origin+"/", 0; hops < 5; hops++ {
		response, err := local.Get(ctx, address)
		if err != nil {
			return found, err
		}
		kind := response.Header.Get("Content-Type")
		found.status, found.isHTML = response.StatusCode, strings.Contains(kind, "html")
		if found.isHTML {
			found.title = titleOf(io.LimitReader(response.Body, 256<<10), kind)
		}
		response.Body.Close()
		next, err := response.Location()
		if err != nil || local.Origin(next.String()) != origin {
			break
		}
		address = next.String()
	}
	return found, nil
}

func titleOf(body io.Reader, contentType string) string {
	if strings.Contains(contentType, "charset") {
		if decoded, err := charset.NewReader(body, contentType); err == nil {
			body = decoded
		}
	}
	for tokens := html.NewTokenizer(body); tokens.Next() != html.ErrorToken; {
		switch token := tokens.Token(); {
		case token.Type != html.StartTagToken:
		case token.Data == "body":
			return ""
		case token.Data == "title" && tokens.Next() == html.TextToken:
			title := []rune(strings.Join(strings.Fields(tokens.Token().Data), " "))
			return string(title[:min(len(title), 120)])
		}
	}
	return ""
}

// A prober asks each server for its front page once, so that a live list does not fill the server's log.
type prober struct {
	ctx    context.Context
	mu     sync.Mutex
	probes map[string]*probe
}

type probe struct {
	done    chan struct{}
	page    page
	expires time.Time
}

// look returns the front page at the first of the origins that has one. The key changes when the server does.
// When ctx ends first, the request carries on for a later call: dev servers compile on first use.
func (p *prober) look(ctx context.Context, key string, origins ...string) page {
	p.mu.Lock()
	for k, old := range p.probes {
		if !old.expires.IsZero() && time.Now().After(old.expires) {
			delete(p.probes, k)
		}
	}
	current := p.probes[key]
	if current == nil {
		current = &probe{done: make(chan struct{})}
		p.probes[key] = current
		go p.ask(current, origins)
	}
	p.mu.Unlock()
	select {
	case <-current.done:
		return current.page
	case <-ctx.Done():
		return page{}
	}
}

func (p *prober) ask(current *probe, origins []string) {
	ctx, cancel := context.WithTimeout(p.ctx, 30*time.Second)
	defer cancel()
	keep := 10 * time.Minute
	for _, origin := range origins {
		found, err := fetchPage(ctx, origin)
		if found.status != 0 {
			current.page = found
		}
		if errors.Is(err, context.DeadlineExceeded) || found.status >= 500 {
			keep = 5 * time.Second
		}
		// Servers of HTTPS answer plain HTTP with 400, if at all.
		if found.status != 0 && found.status != http.StatusBadRequest {
			break
		}
	}
	p.mu.Lock()
	current.expires = time.Now().Add(keep)
	p.mu.Unlock()
	close(current.done)
}

// Await waits until a server, whoever started it, answers at address. After limit it gives a [*DownError].
func Await(ctx context.Context, address string, limit time.Duration) error {
	waiting, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if poll(waiting, func() bool { return Answers(waiting, address) }) || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return &DownError{Name: local.Origin(address), Reason: fmt.Sprintf("did not answer within %v", limit)}
}

// poll reports whether so became true before ctx ended.
func poll(ctx context.Context, so func() bool) bool {
	for pause := 10 * time.Millisecond; !so(); pause = min(pause*3/2, 250*time.Millisecond) {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(pause):
		}
	}
	return true
}
