package e2e

import (
	"database/sql"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"porthole/app/project"
	"porthole/app/project/devserver"
	pt "porthole/app/project/projecttest"
	ui "porthole/e2e/harness"
	"porthole/e2e/scripted"
	"porthole/e2e/shoptest"
	"porthole/internal/local"
	"porthole/journeys"
)

// awaitResult waits for a line of a turn's card. A rebuild comes first, so it may take long.
func awaitResult(w *ui.Window, text string) {
	w.Do(journeys.Step{Action: journeys.Expect, Target: ui.Target{Selector: ".turn-line", Text: text}, Timeout: 240_000})
}

func queryOne(t *testing.T, file, query string) (value string) {
	t.Helper()
	db, err := sql.Open("sqlite", file+"?_pragma=busy_timeout(30000)")
	pt.Must(t, err)
	defer db.Close()
	pt.Must(t, db.QueryRow(query).Scan(&value))
	return value
}

func TestFixIsVerifiedAndWhatItBrokeGoesBack(t *testing.T) {
	t.Parallel()
	shop := shoptest.CopyDev(t)
	shop.Apply(shoptest.BreakCheckout)
	mendedCheckout, brokenSearch := shop.Edited(shoptest.BreakCheckout.Reversed()), shop.Edited(shoptest.BreakSearch)
	agent := scripted.NewAgent(t, func(turn *scripted.Turn) {
		turn.Expect("POST "+shop.URL+"/api/checkout", `{"delivery":"pickup"}`, "Response 500",
			"INSERT INTO orders (email, delivery, totl)", "no column named totl", "main.shop.checkout", "checkout.go:")
		turn.Edit(shoptest.BreakCheckout.File, mendedCheckout)
		turn.Edit(shoptest.BreakSearch.File, brokenSearch)
		turn.Say("The column was misspelt.")
	}, func(turn *scripted.Turn) {
		turn.Expect("fix 1 of 2", "Journey failed: Search", "Step 3 of 4", "0 results")
		if len(turn.Images) != 1 {
			turn.Fatalf("got %d pictures of the failure", len(turn.Images))
		}
		turn.Edit(shoptest.BreakSearch.File, shop.Edited(shoptest.BreakSearch.Reversed()))
		turn.Say("Search is mended too.")
	})
	w := ui.Open(t, ui.Options{Project: shop.Dir, Agent: agent, Dark: true})
	w.Click(ui.Button("Start web, api"))
	w.Click(ui.Button("Trust and start"))
	awaitTitleInPane(t, w, "Tea shop")
	w.Click(ui.Role("tab", "Context"))
	w.Click(ui.Role("switch", "Replay after each turn"))
	w.Click(ui.Role("tab", "Browser"))

	clickInPane(w, ui.In(ui.Role("article", "Sencha"), ui.Button("Add to cart")))
	clickInPane(w, ui.Button("Pay now"))
	w.Click(ui.Button("Add to message"))
	w.See("POST /api/checkout 500", "Resend after the turn")
	w.Screenshot("turn-attached")
	w.Send("Paying fails")

	w.Click(ui.Button("Trust and run"))
	awaitResult(w, "Checks passed")
	awaitResult(w, "Replayed POST /api/checkout: was 500, now 200")
	awaitResult(w, "sent back, fix 1 of 2")
	awaitResult(w, "Journey failed: Search")
	w.Screenshot("turn-failed")
	awaitResult(w, "Journey passed: Search")
	w.AwaitIdle()
	w.Click(ui.Role("tab", "Context"))
	w.See("Replays leave shop.db as it was")
	w.Screenshot("turn-passed")
	w.CheckAccessibility()

	const left = "SELECT (SELECT count(*) FROM orders) || ' orders, ' || (SELECT count(*) FROM cart_lines) || ' in carts'"
	if got := queryOne(t, filepath.Join(shop.Dir, "shop.db"), left); got != "0 orders, 1 in carts" {
		t.Errorf("the replays left %s", got)
	}
}

// guestbook is a plain PHP app with a session, a CSRF token that changes with each view, a log file and mail.
const guestbook = `<?php
session_start();
if ($_SERVER["REQUEST_METHOD"] === "POST") {
	if (empty($_SERVER["HTTP_X_API_KEY"]) && $_POST["_token"] !== $_SESSION["token"]) { http_response_code(419); exit; }
	error_log("signing with " . $_POST["password"]);
	$mail = fsockopen("127.0.0.1", SMTP_PORT);
	foreach (["HELO app", "MAIL FROM:<book@book.test>", "RCPT TO:<ann@book.test>", "DATA", "Subject: Thanks for signing\r\n\r\nHello\r\n.", "QUIT"] as $line) {
		fgets($mail);
		fwrite($mail, "$line\r\n");
	}
	function sign($name) { return strtouper($name); }
	$_SESSION["signed"] = sign($_POST["name"]);
	header("Location: /", true, 303);
	exit;
}
$_SESSION["token"] = bin2hex(random_bytes(16));
?>
<title>Guestbook</title>
<form method="post" action="/sign">
	<input type="hidden" name="_token" value="<?= $_SESSION["token"] ?>">
	<label>Name <input name="name"></label>
	<?php if (empty($_SESSION["signed"])): ?><label>Password <input name="password" type="password"></label><?php endif ?>
	<button>Sign</button>
</form>`

func startMailpit(t *testing.T) (address string, smtpPort int) {
	found, _ := filepath.Glob(filepath.Join(os.Getenv("PORTHOLE_TOOLS"), "mailpit-*", "mailpit"))
	if len(found) == 0 {
		t.Fatal("Mailpit is not in $PORTHOLE_TOOLS; `make test` builds it")
	}
	port, smtpPort := pt.FreePort(t), pt.FreePort(t)
	startInFolder(t, t.TempDir(), fmt.Sprintf("exec env -i %q --listen 127.0.0.1:%d --smtp 127.0.0.1:%d --database mail.db --disable-version-check --smtp-disable-rdns",
		found[len(found)-1], port, smtpPort))
	address = fmt.Sprint("http://localhost:", port)
	pt.Must(t, devserver.Await(t.Context(), address+"/readyz", time.Minute))
	return address, smtpPort
}

func TestFormPostToPHPIsExplainedAndResent(t *testing.T) {
	t.Parallel()
	const password, otherPassword = "correct-horse-42", "battery-staple-77"
	mailpit, smtpPort := startMailpit(t)
	port := pt.FreePort(t)
	site := fmt.Sprint("http://book.localhost:", port)
	broken := strings.Replace(guestbook, "SMTP_PORT", fmt.Sprint(smtpPort), 1)
	dir := pt.New(t, pt.Files{
		"index.php": broken, ".env": "APP_URL=" + site, "app.log": "an old line\n",
		project.ConfigFile: fmt.Sprintf(`{"logs": ["app.log"], "mailpit": %q}`, mailpit),
	})
	startInFolder(t, dir, fmt.Sprintf("exec php -d display_errors=0 -d log_errors=1 -d error_log=app.log -d opcache.enable=0 -d session.save_path=%s -S 127.0.0.1:%d", t.TempDir(), port))
	withoutSecrets := func(turn *scripted.Turn) {
		for _, private := range []string{password, otherPassword, "an old line"} {
			if strings.Contains(turn.Text, private) {
				turn.Fatalf("the message holds %q:\n%s", private, turn.Text)
			}
		}
	}
	agent := scripted.NewAgent(t, func(turn *scripted.Turn) {
		turn.Expect("POST "+site+"/sign", "name=Ann", "undefined function strtouper", "Stack trace", "signing with",
			"To ann@book.test: Thanks for signing", "Add the OpenTelemetry SDK")
		withoutSecrets(turn)
		if report := turn.Tool("browser_network", `{"server": true}`); !strings.Contains(report, "undefined function strtouper") {
			turn.Fatalf("browser_network says %s", report)
		}
		turn.Say("I see no fault.")
	}, func(turn *scripted.Turn) {
		turn.Edit("index.php", strings.Replace(broken, "strtouper", "strtoupper", 1))
	}, func(turn *scripted.Turn) {
		turn.Expect("name=Bob", "undefined function strtouper")
		withoutSecrets(turn)
	})
	w := ui.Open(t, ui.Options{Project: dir, Agent: agent})
	w.Click(ui.Text("Guestbook"))
	awaitTitleInPane(t, w, "Guestbook")
	fillInPane(w, "Name", "Ann")
	fillInPane(w, "Password", password)
	clickInPane(w, ui.Button("Sign"))

	t.Log("the error outlasts its page, whose new token the resend needs")
	stepInPane.Call(w, journeys.Step{Action: journeys.Open, URL: site + "/?again"})
	w.Click(ui.Button("Add to message"))
	w.See("POST /sign 500")
	w.Send("Signing fails")
	awaitResult(w, "Replayed POST /sign: still 500")
	w.AwaitIdle()
	w.Send("Look again")
	awaitResult(w, "Replayed POST /sign: was 500, now 200")
	awaitResult(w, "Replays write to your dev database")
	w.AwaitIdle()

	t.Log("another client's error comes through the recording proxy")
	pt.Write(t, dir, pt.Files{"index.php": broken})
	w.Click(ui.Role("tab", "Context"))
	w.Click(ui.Role("switch", "Recording proxy"))
	proxy := w.Read(ui.In(ui.Role("region", "Server errors"), ui.CSS(".mono")))
	request, _ := http.NewRequest("POST", proxy+"/api", strings.NewReader(url.Values{"name": {"Bob"}, "password": {otherPassword}}.Encode()))
	request.Header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "X-Api-Key": {"a-key-of-bobs"}}
	response, err := local.Client.Do(request)
	pt.Must(t, err)
	response.Body.Close()
	w.Click(ui.Button("Add to message"))
	w.See("POST /api 500")
	w.Screenshot("turn-proxy")
	w.Send("And this")
	awaitResult(w, "Replayed POST /api: still 500")
}

func TestOutsideAgentGetsItsFailuresFromTurnEnd(t *testing.T) {
	t.Parallel()
	const journey = ".porthole/journeys/search.json"
	shop := shoptest.Start(t)
	w := ui.Open(t, ui.Options{Project: shop.Dir})
	w.Click(ui.Role("tab", "Context"))
	replay := ui.Role("switch", "Replay after each turn")
	w.Click(replay)
	w.Do(journeys.Step{Action: journeys.Expect, Target: replay, State: "checked"})
	hook := func(event string) (string, int) {
		cmd := w.Command(ui.Binary(t), "turn", event, "--project", shop.Dir, "--session", "one")
		out, _ := cmd.CombinedOutput()
		return string(out), cmd.ProcessState.ExitCode()
	}

	hook("start")
	wrong := shoptest.Edit{File: journey, Old: `"text": "2 results"`, New: `"text": "3 results", "timeout": 200`}
	shop.Apply(wrong)
	if out, code := hook("end"); code != 2 || !strings.Contains(out, "Journey failed: Search") || !strings.Contains(out, "picture: /") {
		t.Fatalf("turn end gave %d:\n%s", code, out)
	}
	shop.Apply(wrong.Reversed())
	if out, code := hook("end"); code != 0 || !strings.Contains(out, "This turn edited the journey Search") || strings.Contains(out, "failed") {
		t.Fatalf("after the fix, turn end gave %d:\n%s", code, out)
	}
	w.Click(ui.Text("Terminal agent"))
	awaitResult(w, "Journey passed: Search")
	awaitResult(w, "This turn edited the journey Search")
	w.Screenshot("turn-edited")
}
