package replay_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"porthole/journeys/replay"
)

func TestLaterStepsGetTheRealValueOfAHiddenOne(t *testing.T) {
	t.Parallel()
	const token = "Zq7x9f8e7d6c5b4a"
	f := setUp(t)
	f.app.Page("/key", `<meta name=csrf-token content=`+token+`><p id=key>`+token+`</p>
		<input aria-label=Key oninput="out.textContent = this.value == key.textContent ? 'Right' : 'Wrong'"><p id=out></p>`)
	f.Journey("inner", `{"action": "open", "url": "/key"}`, `{"action": "extract", "selector": "#key", "as": "key"}`)
	result := f.play(f.Journey("outer", `{"action": "use", "value": "inner"}`, `{"action": "fill", "label": "Key", "value": "{{key}}"}`,
		`{"action": "expect", "text": "Right"}`, `{"action": "expect", "label": "Key", "value": "{{key}}"}`), replay.Passed, `output key: "[hidden]"`)
	if data, _ := json.Marshal([]any{result, result.Steps}); strings.Contains(string(data), "Zq7") {
		t.Errorf("the token is in %s", data)
	}
}

func TestAnOrdinarySecretIsHiddenInItsField(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.options.Code = func(context.Context, string) (string, error) { return "481516", nil }
	f.app.Page("/code", `<input aria-label=Code><p>Order 481516</p>`)
	f.play(f.Journey("a", `{"action": "open", "url": "/code"}`, `{"action": "fill", "label": "Code", "value": "{{ask.CODE}}"}`,
		`{"action": "extract", "label": "Code", "as": "code"}`, `{"action": "extract", "selector": "p", "as": "order"}`,
		`{"action": "expect", "label": "Code", "value": "{{code}}"}`, `{"action": "expect", "label": "Code", "value": "1", "timeout": 50}`),
		replay.Failed, "Step 6 of 6", "it holds something else", `output code: "[hidden]"`, `output order: "Order 481516"`)
}
