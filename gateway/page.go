package gateway

import (
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"porthole/browserpane"
	"porthole/internal/text"
)

// guard gives the thread's browser for what needs no turn at the page, such as its history.
func (c *call) guard() (*browserpane.Guard, error) {
	if c.lent == nil {
		guard, err := c.thread.config.Browser(c.ctx)
		if err != nil {
			return nil, failure(fmt.Errorf("the browser could not start: %w", err), "tell the person; `porthole doctor` says what is missing")
		}
		c.lent = guard
	}
	return c.lent, nil
}

// page takes the call's turn at the page, which lasts until release or the end of the call.
func (c *call) page() (*browserpane.Page, error) {
	page, err := c.drive()
	if err == nil {
		err = c.confirmProfile(page.State().Profile)
	}
	return page, err
}

// drive is page for a call that will not look at the current profile's pages.
func (c *call) drive() (*browserpane.Page, error) {
	guard, err := c.guard()
	if err == nil && c.driving == nil {
		c.driving, err = guard.Drive(c.ctx, c.thread.driverName(c.request.Session))
	}
	if err == nil {
		// The call may have been queued while the person took over.
		err = c.stillAllowed()
	}
	return c.driving, err
}

func (c *call) release() {
	if c.driving != nil {
		c.driving.Release()
		c.driving = nil
	}
}

// driverName is the same for all calls of a session, which queue, and tells it from any other.
func (t *Thread) driverName(session *mcp.ServerSession) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, known := t.drivers[session]; !known {
		t.lastDriver++
		t.drivers[session] = fmt.Sprintf("%s (session %d)", clientName(session), t.lastDriver)
		go func() {
			_ = session.Wait() // however it ended, its name is no longer needed
			t.mu.Lock()
			defer t.mu.Unlock()
			delete(t.drivers, session)
		}()
	}
	return t.drivers[session]
}

// confirmProfile asks each time that the agent comes to a profile marked for it, by whatever way, and in each turn.
func (c *call) confirmProfile(name string) error {
	t := c.thread
	t.mu.Lock()
	confirmed := t.confirmed == name
	t.mu.Unlock()
	if confirmed {
		return nil
	}
	info, _ := findProfile(c.lent, name)
	if info.Confirm {
		question := Question{Title: "The agent wants to use the profile " + browserpane.Quote(name), Detail: text.Clip(info.Description, 300)}
		if err := c.confirm(question); err != nil {
			return err
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.confirmed = ""; info.Confirm {
		t.confirmed = name
	}
	return nil
}

func findProfile(guard *browserpane.Guard, name string) (browserpane.ProfileInfo, bool) {
	profiles := guard.Profiles()
	if i := slices.IndexFunc(profiles, func(info browserpane.ProfileInfo) bool { return info.Name == name }); i >= 0 {
		return profiles[i], true
	}
	return browserpane.ProfileInfo{}, false
}

// redact removes the browser's known secrets. A call that never reached the browser has quoted none of its values.
func (c *call) redact(text string) string {
	if c.lent == nil {
		return text
	}
	return c.lent.Redact(text)
}
