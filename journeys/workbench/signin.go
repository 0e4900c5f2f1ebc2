package workbench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"porthole/browserpane"
	"porthole/journeys"
	"porthole/journeys/library"
)

// SaveSignIn saves the page's signed-in state as a login. proof is a text that the page shows only while signed in.
func (w *Workbench) SaveSignIn(ctx context.Context, page *browserpane.Page, name, proof string) (warnings []string, err error) {
	if name = strings.TrimSpace(name); name == "" {
		return nil, errors.New("a login needs a name")
	}
	check := journeys.Step{Action: journeys.Expect, Target: browserpane.Target{Text: proof}}.Literal()
	if _, err := w.TryCheck(ctx, page, check); err != nil {
		return nil, err
	}
	state, err := page.SignIn(ctx)
	if err != nil {
		return nil, err
	}
	// The address that a provider sends the person back to carries codes that work once.
	origin := journeys.Origin(state.URL)
	path, _, _ := strings.Cut(journeys.Relative(page.Reopenable(state.URL), origin), "?")
	j := &journeys.Journey{
		Name: name, Description: "Signed in by hand.", Origin: origin, ByHand: true,
		Steps: []journeys.Step{journeys.Step{Action: journeys.Open, URL: path}.Literal(), check},
	}
	file, revision := w.library.FileFor(library.LoginsDir, name), ""
	if old := w.library.Read(file); old.Journey != nil && old.Journey.ByHand {
		revision = old.Revision // saving again is how an expired one is renewed
	}
	if _, err := w.library.Write(file, j, revision); err != nil {
		return nil, err
	}
	data, err := json.Marshal(state)
	if err != nil {
		return nil, err
	}
	if err := w.config.Secrets.SetState(ctx, library.Slug(name), string(data)); err != nil {
		warnings = append(warnings, fmt.Sprintf("The sign-in is remembered only until Porthole quits: %v.", err))
	}
	return warnings, nil
}
