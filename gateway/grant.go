package gateway

import (
	"cmp"
	"errors"
)

// Status is what the person has allowed in a thread, and whether its agent is there.
type Status struct {
	FullAccess bool `json:"fullAccess"`
	Granted    bool `json:"granted"`   // the person chose Allow for this thread
	TakenOver  bool `json:"takenOver"` // Full access asks again until the person allows the thread
	Acting     bool `json:"acting"`    // a call that was allowed once is running
	Scripts    bool `json:"scripts"`
	Connected  bool `json:"connected"` // an agent has listed or used the tools
}

// grant is the verdict that lets a call act without asking, or "".
func (s Status) grant() Verdict {
	switch {
	case s.FullAccess && !s.TakenOver:
		return VerdictFullAccess
	case s.Granted:
		return VerdictThread
	default:
		return ""
	}
}

// MayAct reports whether the agent can click and type now without a further question.
func (s Status) MayAct() bool { return s.grant() != "" || s.Acting }

var (
	errTakenOver = blocked(VerdictTakenOver, "the person took over the page",
		"stop and wait for the person; your next action will ask them again")
	// errAlreadyAllowed withdraws a question that another answer has settled.
	errAlreadyAllowed = errors.New("already allowed")
)

func (t *Thread) Status() Status {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.status
}

// change edits the status under the lock, then tells the app.
func (t *Thread) change(edit func(*Status)) {
	t.mu.Lock()
	before := t.status
	edit(&t.status)
	changed := t.status != before
	t.mu.Unlock()
	if changed && t.config.OnStatus != nil {
		t.config.OnStatus()
	}
}

// SetFullAccess follows the thread's access setting. Leaving Full access also ends a grant for the thread.
func (t *Thread) SetFullAccess(on bool) {
	t.change(func(s *Status) {
		if s.FullAccess == on {
			return
		}
		s.FullAccess, s.TakenOver, s.Granted = on, false, false
		if on {
			t.settleAccessQuestionsLocked(nil)
		}
	})
}

// TakeOver withdraws every grant and open question. Calls that are running or queued stop before their next step.
func (t *Thread) TakeOver() {
	t.change(func(s *Status) {
		s.Granted, s.Acting, s.TakenOver = false, false, true
		t.takeOvers++
		t.confirmed.Store("")
		t.withdrawQuestionsLocked(errTakenOver)
	})
}

func (t *Thread) allowForThread(answered *openQuestion) {
	t.change(func(s *Status) {
		if _, stillOpen := t.questions[answered]; stillOpen {
			s.Granted, s.TakenOver = true, false
			t.settleAccessQuestionsLocked(answered)
		}
	})
}

func (t *Thread) settleAccessQuestionsLocked(except *openQuestion) {
	for open := range t.questions {
		if open.Kind == AskAccess && open != except {
			open.withdraw(errAlreadyAllowed)
		}
	}
}

// fullAccess reports whether the thread has Full access that the person has not suspended.
func (c *call) fullAccess() bool {
	return c.thread.Status().grant() == VerdictFullAccess
}

// mustAsk reports whether allowAs would ask.
func (c *call) mustAsk() bool {
	return !c.allowed && c.thread.Status().grant() == ""
}

// allowAs returns nil once this call may change things. The question tells the person what it is about to do.
func (c *call) allowAs(question Question) error {
	if c.allowed {
		return c.stillAllowed()
	}
	verdict := c.thread.Status().grant()
	if verdict == "" {
		// The question is empty if the caller saw a grant that has since been withdrawn.
		question.Kind, question.Title = AskAccess, cmp.Or(question.Title, "The agent wants to click and type in the browser")
		answer, err := c.ask(question)
		if err != nil {
			return err
		}
		verdict = VerdictThread
		if answer.Choice == AllowOnce {
			verdict = VerdictOnce
			c.setActing(true)
		}
	}
	c.allowed, c.record.Verdict = true, verdict
	return c.stillAllowed()
}

// setActing shows the bar with Take over while a call that was allowed once runs.
func (c *call) setActing(on bool) {
	if c.acting == on {
		return
	}
	c.acting = on
	t := c.thread
	t.change(func(s *Status) {
		if on {
			t.actingCalls++
		} else {
			t.actingCalls--
		}
		s.Acting = on || s.Acting && t.actingCalls > 0
	})
}

// stillAllowed fails once the person has taken over since the call arrived.
func (c *call) stillAllowed() error {
	c.thread.mu.Lock()
	defer c.thread.mu.Unlock()
	if c.thread.takeOvers != c.takeOvers {
		return errTakenOver
	}
	return nil
}

// confirm asks every time, whatever the thread's access.
func (c *call) confirm(question Question) error {
	question.Kind = AskConfirm
	if _, err := c.ask(question); err != nil {
		return err
	}
	if !c.allowed {
		c.record.Verdict = VerdictOnce
	}
	return c.stillAllowed()
}
