package gateway

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"porthole/gateway/schema"
	"porthole/internal/text"
)

// elicitation asks the person through their MCP client, for a thread that has no window.
type elicitation struct{ session *mcp.ServerSession }

var errNobodyToAsk = blocked(VerdictRefused, "refused: this needs the person's approval, but there is no Porthole window and this client cannot ask them",
	"ask the person to open Porthole, or to start the porthole command with --access full")

// Clients that run unattended answer by themselves, so only a pressed button is known to come from the person.
var (
	errClientDeclined = blocked(VerdictDenied, "refused: your client declined Porthole's request for approval. Some clients do that without asking the person",
		"do not try again; if the person saw no question, "+errNobodyToAsk.next)
	errClientGaveNoAnswer = blocked(VerdictUnanswered, "refused: this needs the person's approval, but your client closed the question without an answer",
		errNobodyToAsk.next)
)

func (e elicitation) Ask(ctx context.Context, question Question) (Answer, error) {
	client := e.session.InitializeParams()
	if client == nil || client.Capabilities == nil || client.Capabilities.Elicitation == nil {
		return Answer{}, errNobodyToAsk
	}
	field := schema.String(answerField)
	if question.Kind != AskText {
		for _, choice := range question.Choices() {
			field.Choices = append(field.Choices, choice.Label())
		}
	}
	result, err := e.session.Elicit(ctx, &mcp.ElicitParams{
		Message:         text.Printable(strings.TrimSpace(question.Title + "\n" + question.Detail + "\n" + question.Code)),
		RequestedSchema: schema.Of(field.Required()),
	})
	if err != nil {
		return Answer{}, blocked(VerdictRefused, "refused: could not ask the person: "+err.Error(), errNobodyToAsk.next)
	}
	given, _ := result.Content[field.Name].(string)
	chosen := slices.Index(field.Choices, given)
	switch {
	case result.Action == "accept" && question.Kind == AskText:
		return Answer{Choice: AllowOnce, Text: given}, nil
	case result.Action == "accept" && chosen >= 0:
		return Answer{Choice: question.Choices()[chosen]}, nil
	case result.Action == "decline":
		return Answer{}, errClientDeclined
	default:
		return Answer{}, errClientGaveNoAnswer
	}
}

const answerField = "answer"

// ElicitedChoices lists, for a client, the buttons of a gateway's question. There are none if it asks for text.
func ElicitedChoices(params *mcp.ElicitParams) []string {
	var requested struct {
		Properties map[string]struct{ Enum []string }
	}
	if data, err := json.Marshal(params.RequestedSchema); err == nil && json.Unmarshal(data, &requested) == nil {
		return requested.Properties[answerField].Enum
	}
	return nil
}

// ElicitedAnswer is a client's reply to a gateway's question: a button's label, or the text that was asked for.
func ElicitedAnswer(answer string) *mcp.ElicitResult {
	return &mcp.ElicitResult{Action: "accept", Content: map[string]any{answerField: answer}}
}
