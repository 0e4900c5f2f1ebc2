package workbench_test

import (
	"os"
	"strings"
	"testing"

	"porthole/browserpane"
	"porthole/browserpane/browsertest"
	"porthole/internal/jsonc"
	"porthole/journeys"
	"porthole/journeys/draft"
	"porthole/journeys/journeytest"
	"porthole/journeys/replay"
	"porthole/journeys/workbench"
)

func TestMain(m *testing.M) {
	// Tests may change these, but must not add them while GTK's threads read the environment.
	os.Setenv("PORTHOLE_SECRET_PASSWORD", "")
	os.Setenv("PORTHOLE_SECRET_SEED", "")
	browsertest.Main(m)
}

type fixture struct {
	*workbench.Workbench
	t       *testing.T
	project journeytest.Project
	app     *journeytest.App
	pane    *browserpane.Pane
	page    *browserpane.Page
	// stored is every version of the draft that was handed over to be kept.
	stored []draft.Draft
}

func setUp(t *testing.T) *fixture {
	f := &fixture{t: t, project: journeytest.NewProject(t), app: journeytest.StartApp(t)}
	browser := browsertest.New(t)
	pool := replay.NewPagePool(browser)
	t.Cleanup(pool.Close)
	f.pane, f.page = browsertest.Drive(t, browser)
	f.Workbench = workbench.New(workbench.Config{
		Dir: f.project.Dir(), Background: pool.Page, KeepDraft: func(d draft.Draft) { f.stored = append(f.stored, d) },
	})
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) step(text string) (step journeys.Step) {
	f.t.Helper()
	f.must(jsonc.Unmarshal("step", []byte(text), &step))
	return step
}

func (f *fixture) performer() journeys.Performer {
	return journeys.Performer{Page: f.page, ProjectDir: f.project.Dir(), BaseURL: f.app.URL}
}

// agent does steps as the tools do.
func (f *fixture) agent(steps ...string) {
	f.t.Helper()
	for _, text := range steps {
		if _, err := f.Perform(f.t.Context(), f.performer(), f.step(text), replay.Hooks{}); err != nil {
			f.t.Fatalf("%s: %v", text, err)
		}
	}
}

// person sends the same trusted input past the workbench, which can then learn of it only from the page.
func (f *fixture) person(steps ...string) {
	f.t.Helper()
	for _, text := range steps {
		if _, err := f.performer().Perform(f.t.Context(), f.step(text)); err != nil {
			f.t.Fatalf("%s: %v", text, err)
		}
	}
}

func open(path string) string { return `{"action": "open", "url": "` + path + `"}` }

func click(text string) string { return `{"action": "click", "text": "` + text + `"}` }

func (f *fixture) wantDraft(want ...string) {
	f.t.Helper()
	var got []string
	for _, item := range f.Draft().Items {
		got = append(got, item.Line())
	}
	if got, want := strings.Join(got, "\n"), strings.Join(want, "\n"); got != want {
		f.t.Errorf("the draft is\n%s\nwant\n%s", got, want)
	}
}

// saveAndReplay checks for a text, saves the draft and wants it to pass from a clean start.
func (f *fixture) saveAndReplay(name, proof string) workbench.Saved {
	f.t.Helper()
	f.must(f.Insert(f.t.Context(), f.page, 0, f.step(`{"action": "expect", "text": "`+proof+`"}`)))
	saved, err := f.Save(f.t.Context(), workbench.SaveRequest{Options: draft.Options{Name: name, Description: "It works."}})
	f.must(err)
	if result := f.Run(f.t.Context(), saved.Entry, workbench.Request{}); result.Status != replay.Passed {
		f.t.Fatalf("%s\n%s", result.Text(), saved.Entry.Journey.Format())
	}
	return saved
}
