package library_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"porthole/journeys"
	"porthole/journeys/journeytest"
	"porthole/journeys/library"
)

const check = `{"action": "expect", "text": "a"}`

func TestListReportsFilesThatCannotBeRead(t *testing.T) {
	p := journeytest.NewProject(t)
	p.Journey("good", check)
	p.Journey("nested/deep", check)
	p.File(".porthole/journeys/bad.json", "{")
	p.File(".elyra/journeys/old.json", `{"name": "Old", "steps": [{"open": "/"}]}`)
	if err := os.Symlink("gone", filepath.Join(p.Dir(), ".porthole/journeys/link.json")); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, e := range p.List() {
		got = append(got, fmt.Sprint(e.Name, " ", e.Err == nil))
	}
	if want := []string{"bad false", "good true", "link false", "deep true", "Old true"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestFindByNameFileOrSlug(t *testing.T) {
	p := journeytest.NewProject(t)
	p.File(".porthole/journeys/pay.json", `{"name": "Kjøp TE", "steps": [`+check+`]}`)
	p.File(".elyra/journeys/pay.json", `{"name": "Kjøp TE", "steps": [{"open": "/"}]}`)
	for _, name := range []string{"Kjøp TE", "kjøp-te", "pay", "pay.json", "./.porthole/journeys/pay.json"} {
		if e, err := p.Find(name); err != nil || e.File != ".porthole/journeys/pay.json" {
			t.Errorf("%q: %s, %v", name, e.File, err)
		}
	}
	_, err := p.Find("Kjop TE")
	journeytest.WantError(t, err, `did you mean "Kjøp TE"`)
	p.File(".porthole/journeys/twin.json", `{"name": "Kjøp TE", "steps": [`+check+`]}`)
	_, err = p.Find("Kjøp TE")
	journeytest.WantError(t, err, "names both")
}

func named(name string) *journeys.Journey {
	return &journeys.Journey{Name: name, Steps: []journeys.Step{{Action: journeys.Back}}}
}

func TestANameNeverWritesOutsideTheFolder(t *testing.T) {
	p := journeytest.NewProject(t)
	for name, want := range map[string]string{
		"Checkout with SUMMER": "checkout-with-summer", "../../etc/x": "etc-x", `..\a`: "a", "お茶を買う": "お茶を買う",
		"Cafe\u0301": "café", "चाय": "चाय", "..": "", "🍵": "", "a\x00b": "a-b", strings.Repeat("茶", 200): "",
	} {
		saved, err := p.Write(library.FileFor(library.JourneysDir, name), named(name), "")
		if err != nil || filepath.Dir(saved.File) != library.JourneysDir || want != "" && filepath.Base(saved.File) != want+".json" {
			t.Errorf("%q: %s, %v", name, saved.File, err)
		}
		if found, err := p.Find(name); err != nil || found.File != saved.File {
			t.Errorf("%q is not found again: %v", name, err)
		}
	}

	linked, outside := journeytest.NewProject(t), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(linked.Dir(), ".porthole")); err != nil {
		t.Fatal(err)
	}
	_, err := linked.Write(library.FileFor(library.JourneysDir, "a"), named("a"), "")
	if left, _ := os.ReadDir(outside); err == nil || len(left) > 0 {
		t.Errorf("wrote through a link: %v, %v", left, err)
	}
}

func TestOfWritersWhoReadTheSameFileOnlyOneWins(t *testing.T) {
	p := journeytest.NewProject(t)
	read := p.Journey("a", check)
	var wins atomic.Int32
	var writers sync.WaitGroup
	for i := range 8 {
		writers.Go(func() {
			_, err := p.Write(read.File, named(fmt.Sprint(i)), read.Revision)
			if _, conflict := errors.AsType[*library.ConflictError](err); err == nil {
				wins.Add(1)
			} else if !conflict {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if left, _ := os.ReadDir(filepath.Join(p.Dir(), library.JourneysDir)); wins.Load() != 1 || len(left) != 1 {
		t.Errorf("%d writers won, leaving %v", wins.Load(), left)
	}
	_, err := p.Write(read.File, named("b"), "")
	journeytest.WantError(t, err, "already exists")
}

func TestPlanRefusesWhatCannotRun(t *testing.T) {
	p := journeytest.NewProject(t)
	p.Journey("loop", `{"action": "use", "value": "a"}`)
	p.Journey("pay", `{"action": "click", "text": "Pay", "gate": true}`, `{"action": "extract", "text": "x", "as": "order"}`)
	for step, want := range map[string]string{
		`{"action": "use", "value": "loop"}`:                      "cycle: a → loop → a",
		`{"action": "use", "value": "pya"}`:                       `a.json:2: step 1: there is no journey named "pya"; did you mean "pay"?`,
		`{"action": "use", "value": "pay", "params": {"x": "1"}}`: `unknown parameter "x"`,
		`{"action": "use", "value": "pay", "allowFailure": true}`: "has a gated step",
		`{"action": "open", "url": "/{{order}}"}`:                 "a.json:2: step 1: {{order}} is neither",
		`{"action": "login", "value": "nobody"}`:                  `no login named "nobody"`,
	} {
		_, err := p.Plan(p.Journey("a", step))
		journeytest.WantError(t, err, want)
	}

	entry := p.Journey("a", `{"action": "use", "value": "pay"}`, `{"action": "expect", "text": "{{order}}"}`)
	before, err := p.Plan(entry)
	if err != nil || fmt.Sprint(before.Gates) != `[step 1.1, click "Pay"]` {
		t.Fatalf("%+v, %v", before, err)
	}
	p.Journey("pay", `{"action": "click", "text": "Pay twice", "gate": true}`, `{"action": "extract", "text": "x", "as": "order"}`)
	if after, err := p.Plan(entry); err != nil || after.Digest == before.Digest {
		t.Errorf("the digest ignores a change in a used journey (%v)", err)
	}
}

func TestWatchFollowsFoldersThatComeAndGo(t *testing.T) {
	p := journeytest.NewProject(t)
	var count atomic.Int32
	stop, err := p.Watch(func() { count.Store(int32(len(p.List()))) })
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	for range 2 {
		for i, name := range []string{"a", "b"} {
			p.Journey(name, check)
			journeytest.Await(t, "the new journey", func() bool { return int(count.Load()) == i+1 })
		}
		if err := os.RemoveAll(filepath.Join(p.Dir(), ".porthole")); err != nil {
			t.Fatal(err)
		}
		journeytest.Await(t, "the empty list", func() bool { return count.Load() == 0 })
	}
}

func TestAPatchLeavesTheRestOfTheFileAlone(t *testing.T) {
	p := journeytest.NewProject(t)
	const before = "// Why this matters.\r\n{\"steps\": [\r\n\t{ \"action\":\"back\" }, // first\r\n\t{\"action\": \"back\"},\r\n]}"
	entry := p.File(".porthole/journeys/a.json", before)
	steps := []journeys.Step{{Action: journeys.Back}, {Action: journeys.Reload}}
	if _, err := p.Patch(entry, steps); err != nil {
		t.Fatal(err)
	}
	after, _ := os.ReadFile(filepath.Join(p.Dir(), entry.File))
	if want := strings.Replace(before, `"action": "back"`, `"action": "reload"`, 1); string(after) != want {
		t.Errorf("got %q", after)
	}
	_, err := p.Patch(entry, steps)
	journeytest.WantError(t, err, "changed by someone else")
}
