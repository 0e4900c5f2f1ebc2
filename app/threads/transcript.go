package threads

import (
	"strings"
	"sync"
	"time"

	"porthole/app/threads/agent"
)

const (
	// flushInterval is how often streamed text is stored and shown.
	flushInterval = 80 * time.Millisecond
	// maxPassage is the size at which streamed text goes on in a new entry, since each flush writes the whole of one.
	maxPassage = 128 << 10

	stoppedStatus = "stopped"
)

// Plan is the payload of an agent's plan.
type Plan struct {
	Steps []agent.PlanStep `json:"steps"`
}

// The entries that an agent writes.
var (
	ReplyCard   = NewCard[Text]("reply")
	ThoughtCard = NewCard[Text]("thought")
	ToolCard    = NewCard[agent.ToolCall]("tool")
	PlanCard    = NewCard[Plan]("plan")
)

// transcript writes what an agent does into the conversation. It is the agent's agent.Listener.
type transcript struct {
	service  *Service
	threadID string

	mu      sync.Mutex
	passage *passage
	calls   map[string]*shownCall
	planID  *int64 // nil until the turn has a plan
	silence silence
	backlog []unwritten
}

// passage is the reply or thought that is being streamed.
type passage struct {
	card    Card[Text]
	id      int64
	text    strings.Builder
	pending *time.Timer
}

type shownCall struct {
	id   int64
	call agent.ToolCall
}

func newTranscript(s *Service, threadID string) *transcript {
	return &transcript{service: s, threadID: threadID, calls: map[string]*shownCall{}}
}

func (t *transcript) Said(text string)    { t.stream(ReplyCard, text) }
func (t *transcript) Thought(text string) { t.stream(ThoughtCard, text) }

func (t *transcript) stream(card Card[Text], text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.heard()
	if t.passage != nil && (t.passage.card != card || t.passage.text.Len() > maxPassage) {
		t.endPassage()
	}
	if t.passage == nil {
		if strings.TrimSpace(text) != "" {
			t.passage = &passage{card: card}
			t.passage.text.WriteString(text)
			t.flush(t.passage)
		}
		return
	}
	p := t.passage
	p.text.WriteString(text)
	if p.pending == nil {
		p.pending = time.AfterFunc(flushInterval, func() {
			t.mu.Lock()
			defer t.mu.Unlock()
			if p.pending != nil {
				t.flush(p)
			}
		})
	}
}

func (t *transcript) flush(p *passage) {
	p.pending = nil
	keep(t, p.card, &p.id, Text{p.text.String()})
}

func (t *transcript) endPassage() {
	if p := t.passage; p != nil && p.pending != nil {
		p.pending.Stop()
		t.flush(p)
	}
	t.passage = nil
}

func (t *transcript) UsedTool(call agent.ToolCall) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.heard()
	shown, seen := t.calls[call.ID]
	if !seen {
		t.endPassage()
		shown = &shownCall{}
		t.calls[call.ID] = shown
	}
	shown.call = call
	// The gateway shows its own calls, as steps.
	if !call.Gateway || shown.id != 0 {
		keep(t, ToolCard, &shown.id, call)
	}
}

func (t *transcript) Planned(steps []agent.PlanStep) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.heard()
	if t.planID == nil && len(steps) == 0 {
		return
	}
	if t.planID == nil {
		t.endPassage()
		t.planID = new(int64)
	}
	keep(t, PlanCard, t.planID, Plan{steps})
}

func (t *transcript) ControlsChanged(controls agent.Controls) {
	t.service.keepControls(t.threadID, controls)
}

// begin starts a turn.
func (t *transcript) begin(agentName string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.endPassage()
	t.watchForSilence(agentName)
}

// finish ends a turn.
func (t *transcript) finish() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stopWatching()
	t.endPassage()
	for _, shown := range t.calls {
		if shown.id != 0 && shown.call.Running() {
			shown.call.Status = stoppedStatus
			keep(t, ToolCard, &shown.id, shown.call)
		}
	}
	clear(t.calls)
	t.planID = nil
}
