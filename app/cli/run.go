package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"porthole/app/engines"
	"porthole/app/project"
	"porthole/app/project/devserver"
	"porthole/journeys/library"
	"porthole/journeys/replay"
	reports "porthole/journeys/report"
	"porthole/journeys/secrets"
)

const (
	maxJobs = 32
	// defaultJobs bounds the browsers that a run starts unasked.
	defaultJobs = 4
)

type runCmd struct {
	Journeys []string `arg:"" optional:"" name:"name|file" help:"The journeys to replay. All by default."`
	projectFlag
	enginesFlag
	BaseURL string   `name:"base-url" placeholder:"URL" help:"The site that paths resolve against."`
	Param   []string `placeholder:"K=V" sep:"none" help:"Set a parameter, in the journeys that have it. Repeatable."`
	Login   []string `placeholder:"NAME" sep:"none" help:"Run as this saved login. Repeat it to run once as each."`
	Jobs    *int     `placeholder:"N" help:"How many journeys run side by side. By default, only those that write nothing do."`
	JSON    bool     `name:"json" help:"Print the results as one JSON object. Progress goes to stderr."`
	JUnit   string   `name:"junit" placeholder:"FILE" help:"Write JUnit XML."`
	Report  string   `placeholder:"DIR" help:"Write DIR/index.html, with a picture of each step."`

	servers *runServers
}

func (c *runCmd) Run(ctx context.Context, std *streams) error {
	progress := std.stdout
	if c.JSON {
		progress = std.stderr
	}
	// The results are out before the servers stop, since another run may keep that waiting.
	c.servers = &runServers{log: std.stderr}
	defer c.servers.stop(ctx)
	results, problem := c.replay(ctx, progress)
	if slices.ContainsFunc(results, func(r replay.Result) bool { return r.NoServer }) {
		fmt.Fprintf(progress, "\nStart your dev server, or give its command under \"servers\" in %s.\n", project.ConfigFile)
	}
	for _, result := range results {
		if result.OnlyHere {
			fmt.Fprintln(progress, reports.Printable(result.Headline()))
		}
	}
	tally := reports.Count(results)
	if len(results) > 0 {
		fmt.Fprintf(progress, "\n%s\n", tally)
	}
	problem = errors.Join(problem, c.writeReports(results))
	if c.JSON {
		problem = cmp.Or(reports.JSON(std.stdout, results, problem), problem)
	}
	switch {
	case problem != nil || tally.Errors > 0:
		return exitError{exitCannotRun, problem}
	case tally.Failed > 0:
		return exitError{code: exitFailed}
	}
	return nil
}

// replay returns a result for each journey, login and engine, or the problem that kept all of them from being tried.
func (c *runCmd) replay(ctx context.Context, progress io.Writer) ([]replay.Result, error) {
	params, err := c.checkFlags()
	if err != nil {
		return nil, err
	}
	lib, entries, err := c.choose(c.Journeys)
	if err != nil {
		return nil, err
	}
	if len(c.Journeys) == 0 {
		entries = slices.DeleteFunc(entries, func(entry library.Entry) bool {
			if entry.Disabled() {
				fmt.Fprintln(progress, "Disabled, and not run:", reports.Printable(entry.Name))
			}
			return entry.Disabled()
		})
		if len(entries) == 0 {
			return nil, errors.New(`every journey is disabled; name one, or remove "disabled" from its file`)
		}
	}
	show := func(result replay.Result) { fmt.Fprint(progress, reports.Lines(result)) }
	options := replay.Options{Library: lib, Secrets: secrets.Open(lib.Dir()), Params: params, Pictures: c.Report != ""}
	results, jobs, places := c.plan(entries, options)
	for _, refused := range results {
		if refused.Failure != nil {
			show(refused)
		}
	}
	if len(jobs) == 0 {
		return results, nil
	}
	names, err := c.engines(lib.Dir(), c.servers.log)
	if err != nil {
		return nil, err
	}
	played := c.playInEach(ctx, lib.Dir(), names, jobs, show)
	for i, place := range slices.Backward(places) {
		replay.Across(played[i])
		results = slices.Replace(results, place, place+1, played[i]...)
	}
	return results, nil
}

// playInEach returns each job's results. One engine follows the other, since they share the app's data.
func (c *runCmd) playInEach(ctx context.Context, dir string, names []engines.Name, jobs []replay.Job, show func(replay.Result)) [][]replay.Result {
	defer engines.Stop()
	defer devserver.Hold(ctx, dir)()
	results := make([][]replay.Result, len(jobs))
	for _, name := range names {
		named := func(result replay.Result) replay.Result {
			if len(names) > 1 {
				result.Engine = name.Title()
			}
			return result
		}
		played, err := c.play(ctx, dir, name, jobs, func(result replay.Result) { show(named(result)) })
		for i, job := range jobs {
			if err != nil {
				played = append(played, replay.Refused(job.Plan.Name, job.Plan.File, err))
				show(named(played[i]))
			}
			results[i] = append(results[i], named(played[i]))
		}
	}
	return results
}

func (c *runCmd) checkFlags() (map[string]string, error) {
	if c.Jobs != nil && (*c.Jobs < 1 || *c.Jobs > maxJobs) {
		return nil, fmt.Errorf("--jobs is from 1 to %d, not %d", maxJobs, *c.Jobs)
	}
	var err error
	if c.BaseURL, err = baseURL(c.BaseURL); err != nil {
		return nil, err
	}
	params := map[string]string{}
	for _, pair := range c.Param {
		name, value, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, fmt.Errorf("--param takes name=value, not %q", pair)
		}
		params[name] = value
	}
	return params, nil
}

// plan makes a place in results for every replay, and fills in those that cannot start. Job i belongs at places[i].
func (c *runCmd) plan(entries []library.Entry, shared replay.Options) (results []replay.Result, jobs []replay.Job, places []int) {
	declares := func(entry library.Entry, name string) bool {
		return entry.Journey != nil && slices.Contains(slices.Collect(maps.Keys(entry.Journey.Params)), name)
	}
	logins := c.Login
	if len(logins) == 0 {
		logins = []string{""}
	}
	for _, entry := range entries {
		options := shared
		options.Params = maps.Clone(shared.Params)
		// A parameter that only other journeys have is theirs. One that none has stays, and is refused.
		maps.DeleteFunc(options.Params, func(name, _ string) bool {
			return !declares(entry, name) && slices.ContainsFunc(entries, func(e library.Entry) bool { return declares(e, name) })
		})
		plan, err := shared.Library.Plan(entry)
		if err == nil {
			err = plan.CheckParams(options.Params)
		}
		if err != nil {
			results = append(results, replay.Refused(entry.Name, entry.File, err))
			continue
		}
		for _, options.Login = range logins {
			jobs, places = append(jobs, replay.Job{Plan: plan, Options: options}), append(places, len(results))
			results = append(results, replay.Result{})
		}
	}
	return results, jobs, places
}

func (c *runCmd) play(ctx context.Context, dir string, engine engines.Name, jobs []replay.Job, show func(replay.Result)) ([]replay.Result, error) {
	browser, err := c.servers.startWithBrowser(ctx, dir, c.BaseURL, engine)
	if err != nil {
		return nil, err
	}
	defer engines.Close(browser)

	c.servers.assign(ctx, jobs, c.BaseURL)
	ctx, release := engines.UntilFailure(ctx, browser)
	defer release()
	// With data set, replays take turns at the database whatever they do.
	if config, _ := project.Load(dir); c.Jobs == nil && config.Data == (project.Data{}) {
		return replay.InOrder(ctx, jobs, min(runtime.GOMAXPROCS(0), defaultJobs), browser, show), nil
	}
	pool := replay.NewPagePool(browser)
	defer pool.Close()
	return replay.Batch(ctx, jobs, *cmp.Or(c.Jobs, new(1)), pool.Page, show), nil
}

func (c *runCmd) writeReports(results []replay.Result) error {
	var junitErr, htmlErr error
	if c.JUnit != "" {
		junitErr = writeFile(c.JUnit, func(w io.Writer) error { return reports.JUnit(w, results) })
	}
	if c.Report != "" {
		htmlErr = writeFile(filepath.Join(c.Report, "index.html"), func(w io.Writer) error { return reports.HTML(w, results) })
	}
	return errors.Join(junitErr, htmlErr)
}
