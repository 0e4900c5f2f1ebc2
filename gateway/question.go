package gateway

import "context"

// QuestionKind decides which answers a question offers.
type QuestionKind string

const (
	AskAccess  QuestionKind = "access"  // Don't allow, Allow once, Allow for this thread
	AskConfirm QuestionKind = "confirm" // Don't allow, Allow once
	AskText    QuestionKind = "text"    // Don't allow, or Allow once with a line of text such as a sign-in code
)

// Question is something that only the person can decide.
type Question struct {
	Kind   QuestionKind
	Title  string
	Detail string
	Code   string // a script, shown whole
}

func agentWants(what, detail string) Question {
	return Question{Title: "The agent wants to " + what, Detail: detail}
}

// Choice is the button that the person pressed.
type Choice string

const (
	Deny           Choice = "deny"
	AllowOnce      Choice = "once"
	AllowForThread Choice = "thread"
)

// Answer is the person's reply to a Question.
type Answer struct {
	Choice Choice
	Text   string
}

// Label is the text on the button.
func (c Choice) Label() string {
	return map[Choice]string{Deny: "Don't allow", AllowOnce: "Allow once", AllowForThread: "Allow for this thread"}[c]
}

// Choices are the question's buttons, from no to the widest yes.
func (q Question) Choices() []Choice {
	if q.Kind == AskAccess {
		return []Choice{Deny, AllowOnce, AllowForThread}
	}
	return []Choice{Deny, AllowOnce}
}

// Person is whoever watches a thread in the window.
type Person interface {
	// Ask shows the question until it is answered, or until ctx ends, which withdraws it.
	Ask(ctx context.Context, question Question) (Answer, error)
}
