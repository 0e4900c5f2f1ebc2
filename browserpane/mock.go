package browserpane

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"porthole/browserpane/proxy"
	"porthole/internal/local"
)

// Mock is the answer of a mock step.
type Mock = proxy.Mock

// MaxMocks bounds the mocks of a pane.
const MaxMocks = 50

// A mockRule says which requests a mock answers.
type mockRule struct {
	// name is the rule in one spelling, such as "GET /api/items".
	name           string
	method, origin string
	path           *regexp.Regexp
	query          url.Values
}

type activeMock struct {
	mockRule
	answer Mock
	// hits counts the requests that it has matched. The pane's mutex guards it.
	hits int
}

func parseMockRule(request string) (mockRule, error) {
	parts := requestPattern.FindStringSubmatch(request)
	if parts == nil || parts[3] != "" {
		return mockRule{}, refused(`the request to mock reads like "GET /api/items", not %s`, Quote(request))
	}
	method, address := strings.ToUpper(parts[1]), onLocalhost(parts[2])
	u, err := local.ParseURL(address)
	if err != nil {
		return mockRule{}, refused("%s is not an address", Quote(address))
	}
	path := strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(strings.TrimPrefix(u.Path, "/"), "\uFFFD")), `\*`, ".*")
	rule := mockRule{name: strings.TrimSpace(method + " " + address), method: method, path: regexp.MustCompile("^/" + path + "$"), query: u.Query()}
	if u.Host != "" {
		rule.origin = canonicalOrigin(address)
	}
	return rule, nil
}

func (rule mockRule) matches(method, address string) bool {
	u, err := local.ParseURL(address)
	if err != nil || rule.method != "" && rule.method != method || rule.origin != "" && rule.origin != canonicalOrigin(address) {
		return false
	}
	for name, values := range rule.query {
		if !slices.Equal(u.Query()[name], values) {
			return false
		}
	}
	return rule.path.MatchString(u.Path)
}

func (m *activeMock) String() string {
	var what []string
	switch {
	case m.answer.Fail:
		what = append(what, "fails")
	case m.answer.Replaces():
		what = append(what, fmt.Sprint("answers ", max(m.answer.Status, http.StatusOK)))
	}
	if m.answer.Delay > 0 {
		what = append(what, "is delayed by "+sayDuration(m.answer.Delay))
	}
	return m.name + " " + strings.Join(what, " and ")
}

func (o overrides) mockLines() []string {
	lines := []string{}
	for _, m := range o.mocks {
		lines = append(lines, m.String())
	}
	return lines
}

// mockForLocked returns the mock that answers a request, or nil.
func (p *Pane) mockForLocked(r *http.Request) *Mock {
	method, preflight := r.Method, proxy.IsPreflight(r)
	if preflight {
		method = r.Header.Get("Access-Control-Request-Method")
	}
	for _, m := range slices.Backward(p.overrides.mocks) {
		switch {
		case !m.matches(method, proxy.Address(r)):
			continue
		case !preflight:
			m.hits++
		case !m.answer.Replaces():
			return nil
		}
		return &m.answer
	}
	return nil
}

// Mock answers the requests to development servers that match one such as "GET /api/items". A nil answer ends that.
func (pg *Page) Mock(ctx context.Context, request string, answer *Mock) (Effect, error) {
	return pg.do(ctx, func(a *action) error {
		rule, err := parseMockRule(request)
		if err != nil {
			return err
		}
		if answer == nil {
			if !a.pane.replaceMock(rule, nil) {
				a.effect.Note = "no mock was named " + Quote(rule.name)
			}
			return nil
		}
		if err := a.checkMock(rule, answer); err != nil {
			return err
		}
		profile, err := a.pane.currentProfile()
		if err != nil {
			return err
		}
		a.pane.replaceMock(rule, answer)
		a.effect.Changed = true
		return profile.session.ClearCache(a.ctx)
	})
}

func (a *action) checkMock(rule mockRule, answer *Mock) error {
	if rule.origin != "" && !a.pane.browser.hosts.IsDev(hostOf(rule.origin), true) {
		return refused("only requests to development servers can be mocked, and %s is not one", hostOf(rule.origin))
	}
	for name, values := range answer.Header {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(strings.Join(values, "")) {
			return refused("the header %s has a character that a header cannot have", Quote(name))
		}
	}
	mocks := locked(a.pane, func() []*activeMock { return a.pane.overrides.mocks })
	if len(mocks) >= MaxMocks && !slices.ContainsFunc(mocks, rule.names) {
		return refused("a page has at most %d mocks; end one with a mock step that has no \"with\"", MaxMocks)
	}
	return nil
}

func (rule mockRule) names(m *activeMock) bool { return m.name == rule.name }

// replaceMock reports whether the rule had a mock before.
func (p *Pane) replaceMock(rule mockRule, answer *Mock) (had bool) {
	p.changeOverrides(func(o *overrides) {
		had = slices.ContainsFunc(o.mocks, rule.names)
		if o.mocks = slices.DeleteFunc(slices.Clone(o.mocks), rule.names); answer != nil {
			o.mocks = append(o.mocks, &activeMock{mockRule: rule, answer: *answer})
		}
	})
	return had
}

// A MockUse is a mock in force, and how many requests it has matched.
type MockUse struct {
	// Text reads like "GET /api/items answers 500".
	Text string
	Hits int
}

// Mocks lists the mocks in force.
func (g *Guard) Mocks() (uses []MockUse) {
	g.pane.mu.Lock()
	defer g.pane.mu.Unlock()
	for _, m := range g.pane.overrides.mocks {
		uses = append(uses, MockUse{g.Redact(m.String()), m.hits})
	}
	return uses
}
