package gateway

import "time"

// Verdict says why a call was let through, or why not. The values are stored.
type Verdict string

const (
	VerdictFree       Verdict = "free" // it only read or navigated
	VerdictOnce       Verdict = "allowed-once"
	VerdictThread     Verdict = "allowed-for-thread"
	VerdictFullAccess Verdict = "full-access"
	VerdictDenied     Verdict = "denied"     // the person said no
	VerdictUnanswered Verdict = "unanswered" // the call ended while the question was open
	VerdictTakenOver  Verdict = "taken-over"
	VerdictRefused    Verdict = "refused" // a guard rail stopped it
)

// Record is one finished call, for the audit. It holds no secret.
type Record struct {
	Time     time.Time
	Duration time.Duration // without the time spent waiting for the person
	Tool     string
	Summary  string // what was asked for, in a line
	Steps    []StepRecord
	Verdict  Verdict
	Error    string
}

// StepRecord is one step that a call tried.
type StepRecord struct {
	Text  string `json:"text"`
	Error string `json:"error,omitempty"`
}
