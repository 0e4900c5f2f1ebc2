package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"porthole/app/afterturn"
	"porthole/app/project"
	"porthole/app/store"
	"porthole/browserpane"
	"porthole/journeys"
	"porthole/journeys/replay"
	"porthole/journeys/verify"
)

// A FindingAt names a finding on one of a thread's cards.
type FindingAt struct {
	Entry int64  `json:"entry"`
	Key   string `json:"key"`
}

// finding returns the card too, which holds it.
func (t *Thread) finding(at FindingAt) (*afterturn.Finding, afterturn.Results, error) {
	entry, err := t.shared.options.Store.Entry(at.Entry)
	if err != nil {
		return nil, afterturn.Results{}, err
	}
	results, _ := ResultsCard.Read(entry)
	if f := results.Finding(at.Key); f != nil && entry.ThreadID == t.ID {
		return f, results, nil
	}
	return nil, results, errors.New("That finding is no longer on its card.")
}

// choose acts on a finding, and then stores the choice on its card.
func (t *Thread) choose(at FindingAt, choice afterturn.Choice, act func(*afterturn.Finding) error) error {
	f, _, err := t.finding(at)
	if err == nil {
		err = act(f)
	}
	if err != nil {
		return err
	}
	t.cards.Lock()
	defer t.cards.Unlock()
	f, results, err := t.finding(at)
	if err != nil {
		return err
	}
	f.Choice = choice
	return ResultsCard.Update(t.threads, at.Entry, results)
}

// Accept lets the baseline move on past a finding.
func (t *Thread) Accept(at FindingAt) error {
	return t.choose(at, afterturn.Accepted, func(f *afterturn.Finding) error {
		if !t.Turns.Broken() {
			return nil // only what is broken holds a baseline back
		}
		return t.checkout.alone(func() error { return t.Turns.Accept(f.Key) })
	})
}

// Ignore leaves a finding's element out for good: on its page, or everywhere if several pages have it.
func (t *Thread) Ignore(at FindingAt) error {
	return t.choose(at, afterturn.Ignored, func(f *afterturn.Finding) error {
		ignored := project.Ignored{Element: f.Element}
		if len(f.Also) == 0 {
			ignored.Page = f.URL
		}
		t.checkout.each(func(t *Thread) { t.AfterTurn.PersonIgnores(ignored) })
		return t.checkout.alone(func() error { return t.Turns.Ignore(ignored) })
	})
}

// SendFinding asks the agent to fix what is broken, or to take back a change.
func (t *Thread) SendFinding(at FindingAt) error {
	return t.choose(at, afterturn.Sent, func(f *afterturn.Finding) error {
		request := "This change is not wanted. Put it back as it was, and keep the rest of your work."
		if f.Verdict == verify.Broken {
			request = "This worked before, and is broken now. Fix its cause."
		}
		lines := []string{"Porthole compared the app with how it was before the turn, and found:", f.Line(), "To see it: " + strings.Join(f.Steps, "; ")}
		if len(f.Also) > 0 {
			lines = append(lines, "Also on: "+strings.Join(f.Also, ", "))
		}
		pictures := slices.Compact(slices.DeleteFunc([]string{f.BeforePicture, f.AfterPicture}, func(name string) bool { return name == "" }))
		if len(pictures) == 2 {
			lines = append(lines, "The pictures are of the page before and after.")
		}
		return t.threads.SendReadyMade(t.ID, request, store.Attachment{ID: store.NewID(), Kind: "error", Label: f.Message, Text: strings.Join(lines, "\n"), Pictures: pictures})
	})
}

// A showing is a finding in the thread's browser, whose own tabs are set aside meanwhile.
type showing struct {
	message string
	stop    func()
	// reached ends once the steps have run. Only then may giveBack be read.
	reached  context.Context
	giveBack func()
}

// Show replays the steps of a finding in the thread's browser, and leaves the page there until EndShowing.
func (t *Thread) Show(at FindingAt) error {
	f, _, err := t.finding(at)
	if err != nil {
		return err
	}
	if t.Journeys.State().Mending != nil {
		return errors.New("A journey is being mended in this page. Choose Stop mending first.")
	}
	err = t.drive(func(page *browserpane.Page) error {
		t.EndShowing()
		ctx, stop := t.checkout.walks.begin(t.ctx)
		defer stop()
		reached, reach := context.WithCancel(context.Background())
		s := &showing{message: f.Message, stop: stop, reached: reached, giveBack: func() {}}
		t.showing.Store(s)
		t.checkout.verifyChanged()
		defer t.checkout.verifyChanged()
		defer reach()
		if err := t.Journeys.Unrecorded(func() error { return t.replayTo(ctx, page, f.Finding, s) }); ctx.Err() == nil {
			return err
		}
		return nil
	})
	if err != nil {
		t.EndShowing()
		return fmt.Errorf("Porthole cannot show this: %w.", err)
	}
	return nil
}

func (t *Thread) replayTo(ctx context.Context, page *browserpane.Page, f verify.Finding, s *showing) error {
	b, err := verify.Load(t.Turns.Store)
	if err != nil {
		return err
	}
	o, err := t.Turns.Options(ctx)
	if err != nil {
		return err
	}
	o.Pages = func(ctx context.Context, shared bool) (*browserpane.Page, func(), error) {
		page, giveBack, err := replay.InPage(page)(ctx, shared)
		s.giveBack = giveBack
		return page, func() {}, err
	}
	o.Replay.BeforeStep = func(ctx context.Context, _ journeys.Position, _ string) error { return pause(ctx, watchedPace) }
	if err := b.Show(ctx, o, f); err != nil {
		return err
	}
	// The page is of use even where these fail.
	if size, narrow := f.Viewport(); narrow {
		_, _ = page.SetViewport(ctx, size)
	} else if view := browserpane.DefaultViewport.Y; len(f.Steps) == 1 && len(f.Box) == 4 && f.Box[1]+f.Box[3] > view {
		_, _ = page.Scroll(ctx, browserpane.Target{}, &browserpane.Point{Y: float64(f.Box[1] - view/3)})
	}
	return nil
}

// EndShowing brings back the thread's own pages.
func (t *Thread) EndShowing() {
	if s := t.showing.Swap(nil); s != nil {
		s.stop()
		<-s.reached.Done()
		s.giveBack()
		t.checkout.verifyChanged()
	}
}
