package workspace

import (
	"context"
	"slices"

	"porthole/app/events"
	"porthole/app/store"
	"porthole/app/threads"
	"porthole/gateway"
)

// AccessChanged carries the id of a thread whose [Thread.Access] has changed.
var AccessChanged = events.NewTopic[string]("gateway.status")

// Access is a thread's gateway as the window shows it.
type Access struct {
	gateway.Status
	MayAct bool `json:"mayAct"`
	Off    bool `json:"off"`
}

// Access says what the agent may do.
func (t *Thread) Access() Access {
	status, off := t.Gateway.Status(), t.host.Settings().GatewayOff
	return Access{Status: status, MayAct: status.MayAct() && !off, Off: off}
}

// FollowAccess gives the gateway the thread's setting. It reads that afresh, since events may arrive out of order.
func (t *Thread) FollowAccess() { t.Gateway.SetFullAccess(t.stored().Access == store.AccessFull) }

// Endpoint is where the thread's agent finds the gateway. It is empty while that is switched off.
func (t *Thread) Endpoint() (url, token string) {
	if t.host.Settings().GatewayOff {
		return "", ""
	}
	endpoint := t.shared.mcp.Mount(t.Gateway)
	return endpoint.URL, endpoint.Token
}

// TakeOver withdraws what the agent was allowed, stops it before its next step, and carries on its draft with the
// person's own steps.
func (t *Thread) TakeOver() error {
	t.Gateway.TakeOver()
	t.threads.Notice(t.ID, "You took over the page. The agent will ask before it acts again.")
	if pane := t.OpenPane(); pane != nil {
		pane.TakeOver()
	}
	return t.Record(true)
}

// person puts the gateway's questions in the conversation.
type person struct{ *Thread }

func (p person) Ask(ctx context.Context, question gateway.Question) (gateway.Answer, error) {
	card := threads.Question{Title: question.Title, Detail: question.Detail, Code: question.Code}
	// The order is that of an agent's own questions, so that each answer keeps its place.
	for _, choice := range []gateway.Choice{gateway.Deny, gateway.AllowForThread, gateway.AllowOnce} {
		if slices.Contains(question.Choices(), choice) {
			card.Options = append(card.Options, threads.Option{ID: string(choice), Label: choice.Label()})
		}
	}
	last := &card.Options[len(card.Options)-1]
	last.Primary = true
	if question.Kind == gateway.AskText {
		card.Input, last.Label = "Code", "Continue"
	}
	answer, err := p.threads.Ask(ctx, p.ID, card)
	return gateway.Answer{Choice: gateway.Choice(answer.Option), Text: answer.Text}, err
}
