//go:build full

package faults

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	pt "porthole/app/project/projecttest"
	ui "porthole/e2e/harness"
	"porthole/journeys"
)

func TestKilledAtRandomMomentsOfAJourneySave(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	site, project := startSite(t), t.TempDir()
	folder := filepath.Join(project, filepath.Dir(echoFile))
	w := ui.Open(t, ui.Options{Project: project})
	a := join(t, w, project)
	a.echo(site, "first")
	a.call("journey_save", saveEcho)

	fates := map[string]int{}
	for round := range 50 {
		word, before := fmt.Sprint("word", round), read(t, project, echoFile)
		a.call("journey_draft", `{"op": "start"}`)
		a.echo(site, word)
		watcher, err := fsnotify.NewWatcher()
		pt.Must(t, err)
		pt.Must(t, watcher.Add(folder))
		family, answered := w.Family(), make(chan struct{})
		var answer string
		go func() {
			defer close(answered)
			answer, _, _ = a.try("journey_save", saveEcho)
		}()
		// The write takes about a millisecond, so most kills are aimed at it. The others fall anywhere in the call.
		if round%3 == 0 {
			<-time.After(time.Millisecond << random.IntN(12))
		} else {
			select {
			case <-watcher.Events:
			case <-answered:
			}
			<-time.After(time.Duration(random.IntN(1000)) * time.Microsecond)
		}
		w.Kill()
		<-answered
		watcher.Close()
		a.Close()
		family.AwaitEnd(t)
		w.Restart()
		a = join(t, w, project)

		after := read(t, project, echoFile)
		if _, err := journeys.Parse(echoFile, []byte(after)); err != nil {
			t.Fatalf("round %d: %v", round, err)
		}
		switch acknowledged := strings.Contains(answer, "saved "+echoFile); {
		case strings.Contains(after, "Heard "+word):
			fates["saved"]++
		case !acknowledged && after == before && strings.Contains(a.call("journey_draft", `{"op": "view"}`), "Heard "+word):
			fates["still in the draft"]++
		default:
			t.Fatalf("round %d is lost. The answer was %q, and the file holds\n%s", round, answer, after)
		}
		if listed := a.call("journey_list", `{}`); strings.Count(listed, ".json") != 1 {
			t.Fatalf("round %d left something that counts as a journey:\n%s", round, listed)
		}
	}
	t.Log(fates)

	a.echo(site, "last")
	a.call("journey_save", saveEcho)
	if files, err := os.ReadDir(folder); err != nil || len(files) != 1 {
		t.Errorf("the folder holds %v: %v", files, err)
	}
}
