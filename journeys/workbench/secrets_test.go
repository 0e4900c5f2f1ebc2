package workbench_test

import (
	"net/url"
	"strings"
	"testing"

	"porthole/journeys/journeytest"
)

func TestOrdinaryValuesAreRecordedAsTheyAre(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.app.Page("/admin/login", `<script>document.cookie = "order=ORD-20481"</script>
		<label>Pin<input type=password></label><label>User<input></label><label>Order<input></label><a href="/admin/login?auth=done">admin</a>`)
	f.agent(open("/admin/login"), `{"action": "fill", "label": "Pin", "value": "admin"}`, open("/admin/login?auth=again"),
		`{"action": "fill", "label": "User", "value": "admin"}`, `{"action": "fill", "label": "Order", "value": "ORD-20481"}`,
		`{"action": "click", "selector": "a:not([hidden])"}`, `{"action": "expect", "url": "/admin/login?auth=done"}`)
	journeytest.WantText(t, string(f.saveAndReplay("Ordinary", "admin").Entry.Journey.Format()),
		`"url": "/admin/login?auth=again"`, `"label": "Pin", "value": "{{secret.PASSWORD`, `"label": "User", "value": "admin"`,
		`"value": "ORD-20481"`, `"role": "link", "name": "admin"`, `"url": "/admin/login?auth=done"`)
}

func TestATokenBecomesAParameterAndNoCheck(t *testing.T) {
	t.Parallel()
	const token = "Zq7x9f8e7d6c5b4a"
	f := setUp(t)
	f.app.Page("/lab", `<p>Lab</p><p id=out></p><script>out.textContent = "Key " + new URLSearchParams(location.search).get("token")</script>`)
	f.agent(open("/lab"), `{"action": "click", "text": "Lab"}`, open("/lab?token="+token), `{"action": "expect", "text": "Key `+token+`"}`)
	saved := f.saveAndReplay("Token", "Lab")
	all := string(saved.Entry.Journey.Format()) + strings.Join(saved.Notes, "\n")
	journeytest.WantText(t, all, `"params": {"token": ""}`, `"url": "/lab?token={{token}}"`, "an assertion cannot hold a secret")
	if strings.Contains(all, token) || strings.Contains(all, "[hidden]") {
		t.Error(all)
	}
}

func TestATokenThatOpensTheAppBecomesASecret(t *testing.T) {
	t.Parallel()
	const token = "Zq7x9f8e+7d6c5b4a"
	f := setUp(t)
	f.app.Page("/lab", `<p id=out></p><script>out.textContent = new URLSearchParams(location.search).get("token").length == 17 ? "Inside" : "Who?"</script>`)
	address := "/lab?reset&token=" + url.QueryEscape(token) + "&tab=2"
	f.agent(open(address), `{"action": "click", "text": "Inside"}`, open(address))
	saved := f.saveAndReplay("Token", "Inside")
	all := string(saved.Entry.Journey.Format()) + strings.Join(saved.Notes, "\n")
	journeytest.WantText(t, all, `"url": "/lab?reset&token={{secret.TOKEN}}&tab=2"`, "a token became {{secret.TOKEN}}")
	if strings.Contains(all, "Zq7x") || strings.Contains(all, "param") {
		t.Error(all)
	}
}

func TestKeysThatMissAPasswordFieldAreNotRecorded(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.app.Page("/in", `<input type="password" aria-label="Password"><button>Sign in</button>`)
	f.agent(open("/in"))
	f.StartRecording(f.pane)
	f.person(`{"action": "press", "role": "button", "name": "Sign in", "keys": "t e a Enter"}`)
	f.StopRecording()
	f.wantDraft(open("/in"), `{"action": "press", "role": "button", "name": "Sign in", "keys": "Enter"}`)
}
