package gateway

import (
	"os"
	"path/filepath"
	"testing"
)

const orderPage = `<title>Order</title><label>Tea <input oninput="out.textContent = this.value"></label>
	<button onclick="fetch('/hit/pay'); done.textContent = 'Paid for ' + out.textContent">Pay</button>
	<button onclick="this.remove()">Dismiss</button><output id="out"></output><h2 id="r17"></h2><script>done = r17</script>`

func (f *fixture) journeyFile(name string) string {
	return string(must(os.ReadFile(filepath.Join(f.thread.config.ProjectDir, ".porthole/journeys", name))))
}

func TestAnAgentRecordsEditsSavesAndReplays(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.thread.SetFullAccess(true)
	f.call("journey_save", `{"name":"a","description":"B."}`).fails("the draft has no steps")
	_, snapshot := f.open(orderPage)
	f.call("browser_act", `{"steps":[{"action":"fill","ref":%q,"value":"Sencha"},{"action":"click","ref":%q},{"action":"click","ref":%q},
		{"action":"extract","role":"heading","as":"receipt"}]}`, f.ref(snapshot, "Tea"), f.ref(snapshot, "Dismiss"), f.ref(snapshot, "Pay")).ok()
	f.call("journey_draft", `{}`).ok("draft: 5 steps", `2 {"action": "fill", "label": "Tea", "value": "Sencha"}`, `took "Paid for Sencha"`)
	f.call("journey_draft", `{"op":"drop","at":3}`).ok("draft: 4 steps")
	f.call("journey_draft", `{"op":"move","at":9,"to":1}`).fails("there is no step 9")
	f.call("journey_draft", `{"op":"param","at":2,"name":"tea"}`).ok(`param tea="Sencha"`)
	f.call("journey_draft", `{"op":"insert","step":{"action":"expect","text":"Refunded","timeout":50}}`).fails("is not true now")

	const save = `{"name":"Pay for tea","description":"Tea can be paid for."%s}`
	f.call("journey_save", save, "").fails("at least one expect", "next: call again with expect")
	f.call("journey_save", save, `,"expect":["Paid for Mint"]`).fails("not saved")
	f.call("journey_draft", `{"op":"insert","step":{"action":"expect","text":"Paid for {{tea}}"}}`).ok()
	f.call("journey_save", save, `,"expect":["Paid"]`).ok("saved .porthole/journeys/pay-for-tea.json (6 steps)", "is gated", "Journey passed")
	f.call("journey_draft", `{}`).ok("draft: 0 steps")
	f.call("journey_list", `{}`).ok(`params: tea="Sencha"`, "outputs: receipt", `gates: step 3, click button "Pay"`, "last: passed")
	f.call("journey_run", `{"name":"pay for tea","params":{"tea":"Mint"}}`).ok(`output receipt: "Paid for Mint"`)
	f.call("journey_run", `{"name":"pay-for-tea","params":{"tee":"Mint"}}`).fails(`did you mean "tea"?`)
	f.call("browser_snapshot", `{}`).ok("Paid for Sencha", "["+f.ref(snapshot, "Pay")+"]")

	t.Log("a broken journey is mended")
	f.call("journey_draft", `{"op":"load","name":"Pay for tea"}`).ok("editing")
	f.call("journey_draft", `{"op":"edit","at":2,"step":{"action":"fill","label":"Tee","value":"{{tea}}","timeout":50}}`).ok()
	f.call("journey_save", save, "").ok("Journey failed", "Step 2 of 6", "it probably needs")
	if result := f.call("journey_run", `{"name":"Pay for tea"}`).wait(); !result.IsError || len(result.Content) != 2 {
		t.Errorf("a failure without its picture: %s", textOf(result))
	}
	f.call("journey_debug", `{"op":"step"}`).fails("no journey is being mended")
	f.call("journey_debug", `{"op":"start","name":"Pay for tea","at":2}`).ok("next is step 2 of 6")
	f.call("journey_debug", `{"op":"run"}`).fails(`nearest: textbox "Tea"`)
	f.call("journey_debug", `{"op":"patch","step":{"action":"fill","label":"Tea","value":"{{tea}}"}}`).ok("2 passed", "(patched)")
	f.call("journey_debug", `{"op":"run"}`).ok("at the end", `output receipt: "Paid for Sencha"`)
	f.call("journey_debug", `{"op":"keep"}`).ok()
	f.call("journey_debug", `{"op":"end"}`).ok("the page is your own")
	f.lacks(f.journeyFile("pay-for-tea.json"), "Tee")
}

func TestAReplayAsksAndPausesAtItsGates(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	_, snapshot := f.open(orderPage)
	f.call("browser_click", `{"ref":%q}`, f.ref(snapshot, "Pay")).answered(AllowOnce).ok()
	f.call("journey_save", `{"name":"Pay","description":"It pays.","expect":["Paid"]}`).answered(Deny).ok("saved", "not replayed")
	f.call("journey_run", `{"name":"Pay"}`).answered(AllowForThread).answered(Deny).fails(`Step 2 of 3, click button "Pay": the person did not allow`)

	stopped := f.call("journey_run", `{"name":"Pay"}`)
	f.contains(stopped.question().Detail, `step 2, click button "Pay"`)
	f.thread.config.Journeys.Interrupt()
	stopped.fails("stopped on request")

	f.call("browser_act", `{"steps":[{"action":"use","value":"Pay"}]}`).answered(Deny).fails("did not allow")
	f.wantHits("pay")
	f.call("journey_run", `{"name":"Pay"}`).answered(AllowOnce).ok("Journey passed")
	f.wantHits("pay", "pay")
}

func TestAReplaysErrorsAreItsOwnAndItsFailureNamesThePage(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.open(`<title>Tea shop</title><p id=p>Welcome</p><button>Pay</button>
		<script>if (!localStorage.seen) console.error("first visit"); localStorage.seen = 1</script>`)
	f.call("journey_save", `{"name":"Home","description":"It opens.","expect":["Welcome"]}`).answered(AllowForThread).ok("first visit")
	f.lacks(f.call("browser_click", `{"text":"Pay"}`).ok(), "first visit")
	f.call("journey_draft", `{"op":"load","name":"Home"}`).ok()
	f.call("journey_draft", `{"op":"edit","at":2,"step":{"action":"expect","text":"Goodbye","timeout":50}}`).ok()
	f.call("journey_save", `{"name":"Home","description":"It opens.","overwrite":true}`).ok(`title: "Tea shop"`, "status: 200")
}
