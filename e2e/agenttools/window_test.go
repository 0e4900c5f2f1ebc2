package agenttools

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"porthole/app/core"
	"porthole/app/project/projecttest"
	ui "porthole/e2e/harness"
	"porthole/e2e/scripted"
)

const agentBar = "The agent may click and type on this page"

// pageTitle needs no turn at the page, so it works while the agent has one.
var pageTitle = ui.InApp(func(_ context.Context, app *core.App, _ struct{}) (string, error) {
	pane, err := ui.PaneOf(app, app.Threads.List()[0].ID)
	if err != nil {
		return "", err
	}
	return pane.State().Title, nil
})

func TestThePersonAllowsWatchesAndTakesOver(t *testing.T) {
	t.Parallel()
	cart := serveCart(t)
	agent := scripted.NewAgent(t)
	dir := filepath.Join(projecttest.New(t, projecttest.Files{"tea-shop/README.md": "Tea"}), "tea-shop")
	w := ui.Open(t, ui.Options{Project: dir, Agent: agent, Dark: true})

	tookOver, asked := make(chan struct{}), make(chan plan, 1)
	agent.Then(func(turn *scripted.Turn) {
		turn.Tool("browser_open", fmt.Sprintf(`{"url":%q}`, cart))
		if text, failed := turn.TryTool("browser_click", `{"ref":"e2"}`); !failed || !strings.Contains(text, "did not allow") {
			turn.Fatalf("a denied click said %s", text)
		}
		turn.Tool("browser_act", `{"steps":[{"action":"fill","ref":"e1","value":"SUMMER"},{"action":"click","ref":"e2"}]}`)
		turn.Tool("browser_click", `{"ref":"e2"}`)
		text, _ := turn.TryTool("browser_act", `{"steps":[{"action":"click","ref":"e2"},{"action":"wait","text":"Never","timeout":300000},{"action":"click","ref":"e2"}]}`)
		if !strings.Contains(text, "took over") {
			turn.Fatalf("after Take over the batch said %s", text)
		}
		gateway := turn.Gateway()
		asked <- plan{URL: gateway.Url, Token: strings.TrimPrefix(gateway.Headers[0].Value, "Bearer ")}
		turn.Await(tookOver)
		turn.TryTool("browser_click", `{"ref":"e2"}`)
	})
	w.Send("Try the coupon")
	w.See(`Click button "Add tea"`)
	w.Click(ui.Button("Don't allow"))
	w.See(`Fill textbox "Coupon" with "SUMMER", then click button "Add tea"`)
	w.Gone(ui.Text(agentBar))
	w.Screenshot("gateway-question")
	w.Click(ui.Button("Allow for this thread"))
	w.See(agentBar)
	projecttest.Await(t, "the last batch has begun", func() bool { return pageTitle.Call(w, struct{}{}) == "3 teas" })
	w.Screenshot("gateway-bar")
	w.Click(ui.Button("Take over"))
	w.Gone(ui.Text(agentBar))
	overHTTP := <-asked
	w.See("You took over the page", "1 failed")
	w.Click(ui.Target{Role: "button", Text: "3 steps"})
	w.See(`fill textbox "Coupon" with "SUMMER"`)

	t.Log("it asks again, and Stop withdraws the question")
	close(tookOver)
	w.Await(ui.Button("Allow once"))
	w.Click(ui.Button("Stop"))
	w.Gone(ui.Button("Allow once"))
	w.AwaitIdle()
	w.PageBox(ui.Text("3 teas"))

	w.Click(ui.Role("tab", "Context"))
	w.See("The agent has the browser tools", "Free", "Not allowed", "Allowed for the thread", "Taken over", "Not answered")
	w.Screenshot("gateway-audit")
	w.CheckAccessibility()

	t.Log("Full access does not ask; the same token serves the TypeScript SDKs, and an agent that has only stdio")
	w.Click(ui.Button("Access: Ask for approval"))
	w.Click(ui.Target{Selector: "[role^=menuitem]", Text: "Full access"})
	w.See("Full access: it clicks and types freely")
	for _, overHTTP.SDK = range []int{1, 2} {
		if questions := useTypeScriptSDK(t, w.Command, overHTTP, cart); len(questions) > 0 {
			t.Fatalf("the client was asked %q", questions)
		}
	}
	bridge := w.Command(ui.Binary(t), "mcp")
	bridge.Env = append(bridge.Env, "PORTHOLE_GATEWAY_URL="+overHTTP.URL, "PORTHOLE_GATEWAY_TOKEN="+overHTTP.Token)
	stdio := startOutsider(t, bridge)
	stdio.call("browser_click", `{"text":"Add tea"}`, "2 teas")

	t.Log("scripts need their switch and its warning")
	stdio.awaitScripts(false)
	w.Click(ui.Role("switch", "Allow scripts"))
	w.See("Porthole cannot hide secrets from it")
	w.Click(ui.Button("Allow scripts"))
	stdio.awaitScripts(true)
	stdio.call("browser_eval", `{"script":"[typeof window.go, typeof window.runtime, typeof window.webkit?.messageHandlers?.external].join()"}`, "undefined,undefined,undefined")

	t.Log("Settings switch the gateway off")
	w.Click(ui.Button("Settings"))
	w.Click(ui.Role("tab", "Terminal"))
	w.See("claude mcp add porthole")
	w.Screenshot("gateway-terminal-settings")
	w.CheckAccessibility()
	w.Click(ui.Role("tab", "Security"))
	w.Fill(ui.Role("textbox", "Host"), "http://Shop.VM.example/cart")
	w.Click(ui.Button("Add host"))
	w.Await(ui.Button("Remove shop.vm.example"))
	w.Click(ui.Role("switch", "Let agents use the browser"))
	w.Await(ui.CSS(`[role=dialog] [role=switch][aria-checked=false]`))
	w.Screenshot("gateway-security-settings")
	w.CheckAccessibility()
	w.Click(ui.Button("Remove shop.vm.example"))
	w.Gone(ui.Text("shop.vm.example"))
	stdio.call("browser_snapshot", `{}`, "switched Porthole's gateway off")
}

func (o outsider) awaitScripts(want bool) {
	o.t.Helper()
	projecttest.Await(o.t, "the tool list follows Allow scripts", func() bool {
		listed := false
		for tool, err := range o.Tools(o.t.Context(), nil) {
			projecttest.Must(o.t, err)
			listed = listed || tool.Name == "browser_eval"
		}
		return listed == want
	})
}
