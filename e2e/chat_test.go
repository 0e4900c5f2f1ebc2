package e2e

import (
	"bytes"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/acp-go-sdk"

	"porthole/app/project/projecttest"
	ui "porthole/e2e/harness"
	"porthole/e2e/scripted"
)

const richReply = "The discount was read **before** the cart had loaded. With two teas and `SUMMER` it now works:\n\n" +
	"```ts\n// Wait for the cart first.\nconst cart = await loadCart();\n\nreturn total(cart, \"SUMMER\") * 0.9;\n```\n\n" +
	"| Cart | Total |\n| --- | --- |\n| Two teas | $18.00 |\n\n1. See [the guide](https://docs.example/coupons)\n2. Try it again\n\n" +
	`<img src=x onerror="document.title='ran'"> ![tracker](https://remote.example/t.png)`

func TestChat(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(projecttest.New(t, projecttest.Files{
		"tea-shop/src/coupon.ts": "const rate = 0;\nexport { rate };\n", "tea-shop/README.md": "Tea",
	}), "tea-shop")
	agent := scripted.NewAgent(t)
	w := ui.Open(t, ui.Options{Project: dir, Agent: agent, Dark: true})
	w.Screenshot("chat-empty")

	t.Log("a turn streams, asks, and queues what is sent meanwhile")
	goOn := make(chan struct{})
	agent.Then(func(turn *scripted.Turn) {
		turn.Expect("Fix @src/coupon.ts please")
		turn.Update(acp.UpdateAgentThoughtText("Perhaps the rate is never set."))
		turn.Update(acp.UpdatePlan(
			acp.PlanEntry{Content: "Find the coupon code", Status: "completed", Priority: "high"},
			acp.PlanEntry{Content: "Mend the rate", Status: "in_progress", Priority: "high"},
			acp.PlanEntry{Content: "Try it in the browser", Status: "pending", Priority: "low"}))
		turn.Say("Looking at the")
		turn.Await(goOn)
		turn.Say(" coupon.")
		if !turn.AskToEdit("src/coupon.ts", "const rate = 0.1;\nexport { rate };\n") || !turn.AskToEdit("src/cart.ts", "// new\n") {
			turn.Fatalf("an edit was refused")
		}
		turn.Start("npm test", acp.WithStartKind(acp.ToolKindExecute), acp.WithStartStatus(acp.ToolCallStatusCompleted),
			acp.WithStartContent([]acp.ToolCallContent{acp.ToolContent(acp.TextBlock("12 tests passed"))}))
		turn.Say(richReply)
	}, func(turn *scripted.Turn) {
		turn.Expect("/review")
		turn.Say("Reviewed with " + turn.Model)
	})
	w.TypeKeys("Fix @coup")
	w.Await(ui.Role("option", "coupon.ts"))
	w.Keys("Tab")
	w.TypeKeys("please")
	w.Keys("Return")
	w.See("Looking at the", "1 of 3 done")
	w.Await(ui.Button("Fix @src/coupon.ts please, working"))
	w.Click(ui.Button("Model and mode: Quick"))
	w.Click(ui.Role("menuitemradio", "Thorough"))
	w.Click(ui.Button("Model and mode: Thorough"))
	w.Click(ui.Role("menuitemradio", "Plan"))
	w.Click(ui.Button("Model and mode: Thorough · Plan"))
	w.Click(ui.Role("menuitemradio", "Build"))
	w.Await(ui.Button("Model and mode: Thorough"))
	w.Fill(ui.MessageBox, "/rev")
	w.Click(ui.Role("option", "/review"))
	w.Click(ui.Button("Queue"))
	w.Await(ui.In(ui.Role("list", "Queued messages"), ui.Text("/review")))
	for _, text := range []string{"Never mind", "Reword me"} {
		w.Send(text)
		w.Await(ui.In(ui.Role("list", "Queued messages"), ui.Text(text)))
	}
	w.Click(ui.In(ui.Target{Role: "listitem", Text: "Never mind"}, ui.Button("Remove the queued message")))
	w.Gone(ui.Text("Never mind"))
	w.Click(ui.In(ui.Target{Role: "listitem", Text: "Reword me"}, ui.Button("Edit the queued message")))
	w.AwaitValue(ui.MessageBox, "Reword me")
	w.Fill(ui.MessageBox, "")
	close(goOn)
	w.Await(ui.Button("Fix @src/coupon.ts please, waiting for you"))
	w.Await(ui.In(ui.Role("group", "The agent wants to edit a file"), ui.Text("+const rate = 0.1;")))
	w.Gone(spinner)
	w.Screenshot("chat-question")
	w.Click(ui.Button("Accept edits"))
	w.Await(ui.Button("Access: Accept edits"))
	w.See("Reviewed with thorough")

	t.Log("Markdown is rendered, and markup stays text")
	w.Await(ui.Target{Selector: ".hljs-keyword", Text: "await"})
	w.Await(ui.Target{Selector: "td", Text: "$18.00"})
	w.See(`<img src=x onerror="document.title='ran'">`)
	w.Gone(ui.CSS(".markdown img, .markdown a[href]"))
	w.Gone(ui.Text("Perhaps the rate is never set."))
	w.Click(ui.Button("Thought"))
	w.Click(ui.Button("npm test"))
	w.See("Perhaps the rate is never set.", "12 tests passed")
	w.Screenshot("chat-reply")

	t.Log("a pasted image and a chosen file reach the agent, and Stop ends the turn")
	var picture bytes.Buffer
	projecttest.Must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 64, 48))))
	copyImage := w.Command("xclip", "-quiet", "-selection", "clipboard", "-target", "image/png")
	copyImage.Stdin = &picture
	w.Start(copyImage)
	projecttest.Await(t, "the clipboard holds the image", func() bool {
		targets, _ := w.Command("xclip", "-selection", "clipboard", "-out", "-target", "TARGETS").Output()
		return bytes.Contains(targets, []byte("image/png"))
	})
	agent.Then(func(turn *scripted.Turn) {
		if len(turn.Images) != 1 {
			turn.Fatalf("got %d images", len(turn.Images))
		}
		turn.Expect("It is at " + filepath.Join(dir, "README.md"))
		turn.Say("This will take a while")
		turn.Await(nil)
	})
	w.Click(ui.MessageBox)
	w.Keys("ctrl+v")
	w.Await(ui.Button("Remove Pasted image"))
	w.Click(ui.Button("Attach files"))
	w.ChooseFile("Attach files", filepath.Join(dir, "README.md"))
	w.Await(ui.Button("Remove README.md"))
	w.Send("Like this")
	w.See("This will take a while")
	w.Click(ui.Button("Stop"))
	w.See("Stopped.")

	t.Log("a crash offers a retry")
	site := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer site.Close()
	agent.Then((*scripted.Turn).Crash, func(turn *scripted.Turn) {
		turn.Expect("Once more")
		turn.Say("Back again. See [the files](" + site.URL + ").")
	})
	w.Send("Once more")
	w.See("Scripted stopped unexpectedly")
	w.Screenshot("chat-crash")
	w.Click(ui.Button("Retry"))
	w.See("Back again")
	w.Gone(ui.Button("Retry"))

	t.Log("a local link opens in the thread's browser")
	w.Click(ui.Button("the files"))
	w.Await(ui.Target{TestID: "page-area"})
	w.PageBox(ui.Role("link", "README.md"))

	t.Log("a kill -9 loses nothing, and the cut turn is marked")
	agent.Then(func(turn *scripted.Turn) { turn.Say("Halfway"); turn.Await(nil) }, func(turn *scripted.Turn) {
		if !turn.Resumed || turn.Model != "thorough" {
			turn.Fatalf("resumed: %v, with model %s", turn.Resumed, turn.Model)
		}
		turn.Say("I remember")
	})
	w.Send("A long job")
	w.See("Halfway")
	w.Kill()
	projecttest.Await(t, "the agent has ended", func() bool { return agent.Running() == 0 })
	w.Restart()
	w.See("A long job", "Halfway", "This turn was cut short when Porthole closed")
	w.Await(ui.Button("Access: Accept edits"))
	w.PageBox(ui.Role("link", "README.md"))
	w.Click(ui.Button("Retry"))
	w.See("I remember")

	if content, _ := os.ReadFile(filepath.Join(dir, "src/coupon.ts")); !strings.Contains(string(content), "0.1") {
		t.Errorf("the file holds %s", content)
	}
}
