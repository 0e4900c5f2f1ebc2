package threads_test

import (
	"context"
	"strings"
	"testing"

	"porthole/app/store"
	"porthole/app/threads"
	"porthole/app/threads/agent"
	"porthole/e2e/scripted"
)

const orderForm = `{"type": "object", "required": ["tea"], "properties": {
	"tea": {"type": "string", "title": "Tea", "oneOf": [{"const": "o", "title": "Oolong"}, {"const": "s", "title": "Sencha"}]},
	"extras": {"type": "array", "items": {"enum": ["Milk", "Honey"]}},
	"cups": {"type": "integer", "title": "Cups", "maximum": 9, "default": 2},
	"hot": {"type": "boolean"},
	"card": {"type": "string", "_meta": {"codex": {"isSecret": true}}},
	"note": {"type": "string"}}}`

func TestTheAgentsQuestionIsAnsweredSkippedOrWithdrawn(t *testing.T) {
	replies := make(chan string, 3)
	f := start(t, func(turn *scripted.Turn) {
		for range 3 {
			replies <- turn.Ask(context.Background(), "What would you like?", orderForm)
		}
	})
	must(t, f.SetAccess(f.id, store.AccessFull))
	must(t, f.Send(f.id, "Go"))
	id := f.openQuestion()
	var labels []string
	for _, field := range last(f, threads.QuestionCard).Fields {
		labels = append(labels, field.Label+strings.Join(field.Default, ""))
	}
	want(t, "the fields", strings.Join(labels, " "), "Tea extras Cups2 hot card note")

	for refusal, values := range map[string]agent.Values{
		"Tea needs an answer":  {"tea": {""}},
		"Tea: ":                {"tea": {"coffee"}},
		"extras: ":             {"tea": {"o"}, "extras": {"Salt"}},
		"Cups: enter a number": {"tea": {"o"}, "cups": {"NaN"}},
		"Cups: maximum":        {"tea": {"o"}, "cups": {"10"}},
		"Cups: type":           {"tea": {"o"}, "cups": {"1.5"}},
	} {
		if err := f.Answer(f.id, id, threads.Answer{Option: "submit", Values: values}); err == nil || !strings.HasPrefix(err.Error(), refusal) {
			t.Fatalf("%v got %v", values, err)
		}
	}
	must(t, f.Answer(f.id, id, threads.Answer{Option: "submit", Values: agent.Values{
		"tea": {"o"}, "extras": {"Milk", "Honey"}, "cups": {"3"}, "hot": {"false"}, "card": {"4242"}, "note": {""},
	}}))
	want(t, "the reply", <-replies, `{"action":"accept","content":{"card":"4242","cups":3,"extras":["Milk","Honey"],"hot":false,"tea":"o"}}`)
	want(t, "what is stored", cards(f, threads.QuestionCard)[0].Chosen, "Oolong, Milk, Honey, 3, No")

	must(t, f.Answer(f.id, f.openQuestion(), threads.Answer{Option: "skip"}))
	want(t, "the reply", <-replies, `{"action":"decline"}`)
	f.openQuestion()
	f.Stop(f.id)
	want(t, "the reply", <-replies, `{"action":"cancel"}`)
}
