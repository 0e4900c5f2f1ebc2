package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"porthole/e2e/realapps"
)

var secretName = regexp.MustCompile(`\{\{secret\.(\w+)\}\}`)

type project struct {
	*realapps.Project
	porthole string
	data     map[string]string
}

// measure sets one app up, uses it once, takes the baseline, and verifies each wanted edit.
func measure(ctx context.Context, name, porthole string, wanted *regexp.Regexp, all *results) error {
	app, err := realapps.Start(ctx, name, *keep)
	if err != nil {
		return err
	}
	defer app.Close()
	p := &project{Project: app, porthole: porthole}
	edits, err := p.Edits(wanted)
	if err != nil {
		return err
	}
	for _, e := range edits {
		if !slices.Contains([]string{broken, wrong, harmless, intended}, e.Label) {
			return fmt.Errorf("there is no label %q", e.Label)
		}
	}
	if err := p.use(ctx); err != nil {
		return err
	}
	if *check {
		for _, e := range edits {
			if err := p.Apply(ctx, e); err != nil {
				return fmt.Errorf("%s: %w", e.ID, err)
			}
		}
		log.Printf("%s: starts, its use works, and %d edits reach its servers", name, len(edits))
		return nil
	}

	if p.data, err = p.readData(ctx); err != nil {
		return err
	}
	began := time.Now()
	if _, err := p.Run(ctx, porthole, "verify", "--baseline"); err != nil {
		return err
	}
	log.Printf("%s: baseline in %.1f s", name, time.Since(began).Seconds())
	if err := p.checkData(ctx, name+"/baseline", all); err != nil {
		return err
	}
	if err := p.measureUnchanged(ctx, all); err != nil {
		return err
	}
	for _, e := range edits {
		if err := p.Apply(ctx, e); err != nil {
			return fmt.Errorf("%s: %w", e.ID, err)
		}
		took, err := p.verify(ctx, e.ID, e.Label, all)
		if err != nil {
			return err
		}
		if name == "shop" && e.Label == harmless {
			all.editedTimes = append(all.editedTimes, took)
		}
	}
	return nil
}

// measureUnchanged verifies the app with no edit. Every app gets a control run, because one that is never `same` would
// seem to catch every wrong result.
func (p *project) measureUnchanged(ctx context.Context, all *results) error {
	label, runs := control, 1
	switch p.Name {
	case "gitea":
		label, runs = unchanged, *giteaRuns
	case "shop":
		runs = max(*rounds, 1)
	}
	for n := range runs {
		took, err := p.verify(ctx, fmt.Sprintf("%s/%s/%d", p.Name, label, n+1), label, all)
		if err != nil {
			return err
		}
		// A run that gave no verdict is quick, and says nothing about speed.
		if p.Name != "shop" || *rounds == 0 || !all.outcomes[len(all.outcomes)-1].judged() {
			continue
		}
		began := time.Now()
		if _, err := p.Run(ctx, p.porthole, "run"); err != nil {
			return err
		}
		all.verifyTimes, all.runTimes = append(all.verifyTimes, took), append(all.runTimes, time.Since(began))
		// What `porthole run` does to the data is not held against verify.
		if p.data, err = p.readData(ctx); err != nil {
			return err
		}
	}
	return nil
}

// use goes through the app once as an agent would, with no checks, and gives later runs the password that it typed.
func (p *project) use(ctx context.Context) (err error) {
	browser := func(ctx context.Context, args ...string) (string, error) {
		return p.Run(ctx, p.porthole, append([]string{"browser", "--headless", "--access", "full"}, args...)...)
	}
	defer func() {
		_, closeErr := browser(context.WithoutCancel(ctx), "close")
		err = errors.Join(err, closeErr)
	}()
	steps, err := json.Marshal(p.Fixture.Use)
	if err != nil {
		return err
	}
	if _, err := browser(ctx, "act", string(steps)); err != nil {
		return err
	}
	draft, err := browser(ctx, "journey_draft", "op=view")
	if err != nil {
		return err
	}
	secret := secretName.FindStringSubmatch(draft)
	if secret == nil {
		return fmt.Errorf("the draft names no secret for the password:\n%s", draft)
	}
	p.Env = append(p.Env, "PORTHOLE_SECRET_"+strings.ToUpper(secret[1])+"="+p.Fixture.Password)
	return nil
}

// verify runs `porthole verify --json` once, and records the outcome. A run that breaks the command's contract is an
// outcome too, with the verdict "error".
func (p *project) verify(ctx context.Context, id, label string, all *results) (time.Duration, error) {
	began := time.Now()
	printed, runErr := p.Run(ctx, p.porthole, "verify", "--json")
	took := time.Since(began)
	if ctx.Err() != nil {
		return 0, ctx.Err()
	}
	o := outcome{id: id, label: label}
	err := json.Unmarshal([]byte(printed), &o.report)
	status, known := map[string]int{"same": 0, "changed": 0, "broken": 1, "unknown": 2}[o.Verdict]
	if err != nil || !known || status != exitStatus(runErr) {
		o.problem = fmt.Sprintf("verdict %q with exit status %d: %v", o.Verdict, exitStatus(runErr), errors.Join(err, runErr))
		o.Verdict = "error"
	}
	all.outcomes = append(all.outcomes, o)
	log.Printf("%-48s %-8s %5.1f s  %s", id, o.Verdict, took.Seconds(), mark(o.right()))
	if *keep != "" {
		if err := os.WriteFile(filepath.Join(*keep, strings.ReplaceAll(id, "/", ".")+".json"), []byte(printed), 0o644); err != nil {
			return 0, err
		}
	}
	return took, p.checkData(ctx, id, all)
}

// checkData notes the tables that a run left different.
func (p *project) checkData(ctx context.Context, id string, all *results) error {
	if p.Database() == "" {
		return nil
	}
	now, err := p.readData(ctx)
	if err != nil {
		return err
	}
	var differing []string
	for _, tables := range []map[string]string{p.data, now} {
		for table := range tables {
			if p.data[table] != now[table] && !slices.Contains(differing, table) {
				differing = append(differing, table)
			}
		}
	}
	slices.Sort(differing)
	p.data = now
	all.dataChecks = append(all.dataChecks, dataCheck{p.Name, id, differing})
	return nil
}

func exitStatus(err error) int {
	var exit *exec.ExitError
	switch {
	case err == nil:
		return 0
	case errors.As(err, &exit):
		return exit.ExitCode()
	}
	return -1
}
