package threads

import (
	"context"

	"porthole/app/threads/agent"
)

const (
	skipForm   = "skip"
	submitForm = "submit"
)

// Ask shows the person a question of the agent's own. No access setting answers it.
func (t *transcript) Ask(ctx context.Context, form agent.Form) agent.Reply {
	ctx, withdraw, err := t.whileAgentWorks(ctx)
	if err != nil {
		return agent.Reply{Action: "cancel"}
	}
	defer withdraw()
	t.mu.Lock()
	t.heard()
	t.endPassage()
	t.mu.Unlock()

	answer, err := t.service.Ask(ctx, t.threadID, Question{
		Title: "The agent has a question", Detail: form.Message, Fields: form.Fields,
		Options: []Option{{ID: skipForm, Label: "Skip"}, {ID: submitForm, Label: "Answer", Primary: true}},
	})
	switch {
	case err != nil:
		return agent.Reply{Action: "cancel"}
	case answer.Option == skipForm:
		return agent.Reply{Action: "decline"}
	}
	reply, _ := form.Fill(answer.Values) // Service.Answer has refused values that do not fit
	return reply
}
