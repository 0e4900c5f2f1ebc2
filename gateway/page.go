package gateway

import (
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"porthole/browserpane"
	"porthole/gateway/transport"
)

// ErrBrowserLost is for Config.Browser to wrap when the last browser has ended, and the next call can start another.
var ErrBrowserLost = errors.New("its pages, cookies and storage are lost")

// guard gives the thread's browser for what needs no lease on the page, such as its history.
func (c *call) guard() (*browserpane.Guard, error) {
	if c.browser == nil {
		guard, err := c.thread.config.Browser(c.ctx)
		if errors.Is(err, ErrBrowserLost) {
			return nil, failure(err, "open the page again, which starts a new browser")
		}
		if err != nil {
			return nil, failure(fmt.Errorf("the browser could not start: %w", err), "tell the person; `porthole doctor` says what is missing")
		}
		c.browser = guard
	}
	return c.browser, nil
}

// page leases the page until release or the end of the call.
func (c *call) page() (*browserpane.Page, error) {
	page, err := c.leasePage()
	if err == nil {
		err = c.confirmProfile(page.State().Profile)
	}
	return page, err
}

// leasePage is page without the question about the current profile, for a call that is leaving it.
func (c *call) leasePage() (*browserpane.Page, error) {
	guard, err := c.guard()
	if err == nil && c.lease == nil {
		c.lease, err = guard.Drive(c.ctx, c.thread.driverName(c.request.Session))
	}
	if err == nil {
		// The call may have been queued while the person took over.
		err = c.stillAllowed()
	}
	return c.lease, err
}

func (c *call) release() {
	if c.lease != nil {
		c.lease.Release()
		c.lease = nil
	}
}

// driverName names a session to the browser, which queues calls that have the same name.
func (t *Thread) driverName(session *mcp.ServerSession) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, known := t.drivers[session]; !known {
		t.lastDriver++
		t.drivers[session] = fmt.Sprintf("%s (session %d)", transport.ClientName(session), t.lastDriver)
		go func() {
			_ = session.Wait() // however it ended, its name is no longer needed
			t.mu.Lock()
			defer t.mu.Unlock()
			delete(t.drivers, session)
		}()
	}
	return t.drivers[session]
}

// confirmProfile asks before a "confirm before each use" profile is used: on each visit, and in each turn.
func (c *call) confirmProfile(name string) error {
	if c.thread.confirmed.Load() == name {
		return nil
	}
	if info, _ := findProfile(c.browser, name); !info.Confirm {
		name = ""
	} else if err := c.confirm(profileQuestion(name, info.Description)); err != nil {
		return err
	}
	c.thread.confirmed.Store(name)
	return nil
}

func findProfile(guard *browserpane.Guard, name string) (browserpane.ProfileInfo, bool) {
	profiles := guard.Profiles()
	if i := slices.IndexFunc(profiles, func(info browserpane.ProfileInfo) bool { return info.Name == name }); i >= 0 {
		return profiles[i], true
	}
	return browserpane.ProfileInfo{}, false
}

// redact removes the browser's known secrets. A call that never reached the browser holds none.
func (c *call) redact(text string) string {
	if c.browser == nil {
		return text
	}
	return c.browser.Redact(text)
}
