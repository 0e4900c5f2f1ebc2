package threads

import (
	"time"

	"porthole/app/threads/agent"
)

// toolPatience is how many times longer an agent may be silent while one of its tools runs.
const toolPatience = 5

// silence notices an agent that hangs. A slow model looks the same, so it only offers a retry, and ends nothing.
type silence struct {
	timer     *time.Timer
	lastHeard time.Time
	problem   Problem
	problemID int64
}

func (t *transcript) watchForSilence(agentName string) {
	t.silence = silence{lastHeard: time.Now(), problem: Problem{Retry: true, Failure: agent.Failure{
		Title:  agentName + " went quiet",
		Advice: "It may be slow, offline or no longer signed in. Keep waiting, or retry to restart it and send the message again.",
	}}}
	t.silence.timer = time.AfterFunc(t.service.options.SilenceLimit, t.checkSilence)
}

func (t *transcript) checkSilence() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.silence.timer == nil {
		return
	}
	limit := t.service.options.SilenceLimit
	t.silence.timer.Reset(limit / 4)
	if thread, err := t.service.Get(t.threadID); err != nil || thread.Status == Waiting {
		t.silence.lastHeard = time.Now()
	}
	for _, shown := range t.calls {
		if shown.call.Running() {
			limit *= toolPatience
			break
		}
	}
	if t.silence.problemID == 0 && time.Since(t.silence.lastHeard) >= limit {
		t.endPassage()
		t.silence.problemID = t.service.postProblem(t.threadID, t.silence.problem)
	}
}

func (t *transcript) heard() {
	t.silence.lastHeard = time.Now()
	if t.silence.problemID != 0 {
		keep(t, ProblemCard, new(t.silence.problemID), Problem{Failure: t.silence.problem.Failure, Over: true})
		t.silence.problemID = 0
	}
}

func (t *transcript) stopWatching() {
	t.heard()
	if t.silence.timer != nil {
		t.silence.timer.Stop()
		t.silence.timer = nil
	}
}
