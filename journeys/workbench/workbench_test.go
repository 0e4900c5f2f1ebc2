package workbench_test

import (
	"context"
	"errors"
	"image"
	"slices"
	"testing"

	"porthole/journeys/draft"
	"porthole/journeys/journeytest"
	"porthole/journeys/library"
	"porthole/journeys/replay"
	"porthole/journeys/workbench"
)

const heading = `{"action": "expect", "text": "Tea desk"}`

func (f *fixture) journey(name string, steps ...string) library.Entry {
	return f.project.JourneyWith(name, `"origin": "`+f.app.URL+`", "description": "It works.",`, steps...)
}

func TestSavingNeverOverwritesSomeoneElsesChange(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.journey("a", open("/"), heading)
	f.must(f.Edit(func(d *draft.Draft) error { return d.Insert(0, f.step(heading)) }))
	save := func(overwrite bool) error {
		_, err := f.Save(t.Context(), workbench.SaveRequest{Options: draft.Options{Name: "a", Description: "Mine."}, Overwrite: overwrite})
		return err
	}
	journeytest.WantError(t, save(false), "already exists")
	f.List()
	f.journey("a", open("/theirs"), heading)
	journeytest.WantError(t, save(true), "changed by someone else")
	f.List()
	f.must(save(true))

	f.must(f.Load("a"))
	theirs := f.journey("a", open("/again"), heading)
	journeytest.WantError(t, save(true), "changed by someone else")
	if f.project.Read(theirs.File).Revision != theirs.Revision || len(f.Draft().Items) != 1 {
		t.Error("the file or the draft was lost")
	}
}

func TestAJourneyRecordedWhileSignedInIsToldToLogIn(t *testing.T) {
	f := setUp(t)
	journeytest.UseSecrets(t)
	f.project.Login("two-step")
	f.agent(`{"action": "login", "value": "two-step"}`, open("/account"), `{"action": "expect", "text": "Signed in", "timeout": 300}`)
	f.wantDraft(`{"action": "login", "value": "two-step"}`, open("/account"), `{"action": "expect", "text": "Signed in", "timeout": 300}`)

	saved, err := f.Save(t.Context(), workbench.SaveRequest{Options: draft.Options{Name: "a", Description: "B.", From: 2}})
	f.must(err)
	journeytest.WantText(t, workbench.Advice(saved.Entry.Journey, f.Run(t.Context(), saved.Entry, workbench.Request{})), "a login step first")
	if listed, _ := f.List(); listed[0].Last == nil || listed[0].Last.Step != 2 {
		t.Errorf("the last result is %+v", listed[0].Last)
	}
	refused := f.journey("b", open("/account"), `{"action": "fill", "label": "Password", "value": "{{secret.SEED}}"}`, `{"action": "expect", "text": "Signed in", "timeout": 50}`)
	journeytest.WantText(t, workbench.Advice(refused.Journey, f.Run(t.Context(), refused, workbench.Request{})), "another user name or secret")
	f.journey("a", open("/"), heading)
	if listed, _ := f.List(); listed[0].Last != nil {
		t.Error("a changed journey keeps its old result")
	}
}

func TestAJourneyIsReplayedAtTheSizeItWasRecordedAt(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.app.Page("/narrow", `<style>@media (width > 700px) { button { display: none } }</style>
		<button onclick="this.textContent = 'Opened'">Menu</button>`)
	f.pane.Show(image.Rect(0, 0, 640, 500))
	f.agent(open("/narrow"), click("Menu"))
	if saved := f.saveAndReplay("Narrow", "Opened"); saved.Entry.Journey.Viewport != "640x500" {
		t.Errorf("saved with the viewport %q", saved.Entry.Journey.Viewport)
	}
	entry := f.journey("wide", open("/narrow"), `{"action": "expect", "text": "Menu", "state": "hidden", "timeout": 100}`)
	if result := f.Run(t.Context(), entry, workbench.Request{Pages: replay.InPage(f.page)}); result.Status != replay.Passed {
		t.Errorf("in a narrow pane: %s", result.Text())
	}
	f.person(`{"action": "expect", "text": "Opened"}`)
}

func TestTheSiteShownServesOnlyWhenNoOtherIsKnown(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	other := journeytest.StartApp(t)
	other.Page("/mail", `<script>document.title = "Mailpit"</script>`)
	run := func(entry library.Entry) string {
		return f.Run(t.Context(), entry, workbench.Request{Shown: f.page.State()}).Text()
	}
	bare := f.project.Journey("bare", open("/"), heading)
	f.agent(open(other.URL))
	journeytest.WantText(t, run(bare), "passed", other.URL)
	journeytest.WantText(t, run(f.journey("a", open("/"), heading)), "passed", f.app.URL)
	f.agent(open(other.URL + "/mail"))
	journeytest.WantText(t, run(bare), "no site is known")
}

func TestASignInByHandServesUntilItExpires(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	f.person(open("/sign-in"), `{"action": "fill", "label": "User", "value": "ann"}`,
		`{"action": "fill", "label": "Password", "value": "`+journeytest.Password+`"}`, click("Sign in"))
	_, err := f.SaveSignIn(t.Context(), f.page, "Ann", "Signed in")
	f.must(err)
	entry := f.journey("a", `{"action": "login", "value": "Ann"}`, `{"action": "expect", "text": "Badge: gold"}`)
	if result := f.Run(t.Context(), entry, workbench.Request{}); result.Status != replay.Passed || f.app.SignIns.Load() != 1 {
		t.Fatal(result.Text())
	}
	f.app.ExpireSessions()
	journeytest.WantText(t, f.Run(t.Context(), entry, workbench.Request{}).Text(), "could not run", `save the login "Ann" again`)
}

func TestAWaiverLastsForOneRun(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	const pay = `{"action": "click", "text": "Pay now", "gate": true}`
	entry := f.journey("a", open("/"), pay, pay, pay, heading)
	for _, c := range []struct {
		waive string
		asked []string
	}{{"3", []string{"2", "4"}}, {"", []string{"2", "3", "4"}}} {
		var asked []string
		result := f.Run(t.Context(), entry, workbench.Request{Hooks: replay.Hooks{Gate: func(_ context.Context, gate library.Gate) error {
			asked = append(asked, gate.At)
			f.Waive(c.waive, true)
			return nil
		}}})
		if result.Status != replay.Passed || !slices.Equal(asked, c.asked) {
			t.Errorf("asked at %v; %s", asked, result.Text())
		}
	}
}

func TestMending(t *testing.T) {
	t.Parallel()
	f := setUp(t)
	entry := f.journey("a", open("/"), click("Accept"), `{"action": "click", "text": "Pay", "timeout": 50, "gate": true}`,
		`{"action": "expect", "text": "Never", "timeout": 60000}`, `{"action": "expect", "text": "$18"}`)
	f.agent(open("/sign-in"))
	gates := 0
	advance := func(until, wantNext int) *replay.Stop {
		t.Helper()
		stop, err := f.Advance(t.Context(), f.page, until, replay.Hooks{Gate: func(context.Context, library.Gate) error { gates++; return nil }})
		if f.must(err); f.State().Mending.Next != wantNext {
			t.Fatalf("next is step %d, want %d (%v)", f.State().Mending.Next, wantNext, stop)
		}
		return stop
	}
	passes := func(until, wantNext int) {
		t.Helper()
		if stop := advance(until, wantNext); stop != nil {
			t.Fatal(stop.Message)
		}
	}
	f.must(f.Mend(t.Context(), f.page, entry, nil))
	passes(0, 2)
	passes(3, 3)
	journeytest.WantText(t, advance(-1, 3).Message, `Step 3 of 5, click "Pay": no match`, "Pay now")

	f.must(f.Patch(0, f.step(click("Receipt"))))
	f.must(f.DropPatches())
	journeytest.WantError(t, f.KeepPatches(), "nothing is patched")
	f.must(f.Patch(0, f.step(click("Pay now"))))
	if passes(0, 4); gates != 2 || f.project.Read(entry.File).Revision != entry.Revision {
		t.Errorf("%d gates were asked, or the file changed before the patch was kept", gates)
	}

	go func() {
		journeytest.Await(t, "step 4", func() bool { p := f.State().Replaying; return p != nil && p.Step == 4 })
		f.Interrupt()
	}()
	if stop := advance(-1, 4); !errors.Is(stop, workbench.ErrStopped) {
		t.Errorf("stopped by %v", stop)
	}
	f.must(f.Jump(5))
	passes(-1, 6)
	f.agent(click("Follow"))
	f.must(f.KeepPatches())
	journeytest.WantText(t, string(f.project.Read(entry.File).Journey.Format()), `{"action": "click", "text": "Pay now", "gate": true}`)

	f.EndMending()
	f.wantDraft(open("/sign-in"))
	f.person(`{"action": "expect", "url": "/sign-in"}`)
}
