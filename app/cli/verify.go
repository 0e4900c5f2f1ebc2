package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"porthole/app/afterturn/evidence"
	"porthole/app/engines"
	"porthole/app/project"
	"porthole/app/project/devserver"
	"porthole/app/project/samedata"
	"porthole/app/workspace"
	"porthole/journeys/replay"
	"porthole/journeys/secrets"
	"porthole/journeys/verify"
)

type verifyCmd struct {
	projectFlag
	enginesFlag
	BaseURL     string `name:"base-url" placeholder:"URL" help:"The site to walk."`
	Login       string `placeholder:"NAME" help:"Walk the pages and journeys as this saved login."`
	AllowWrites bool   `help:"Repeat remembered steps that write, even though the data is not put back."`
	Baseline    bool   `xor:"with" help:"Record the app as it is now, for later runs to compare with."`
	Against     string `xor:"with" placeholder:"REF" help:"Compare with this commit, started in a temporary worktree."`
	JSON        bool   `name:"json" help:"Print the result as one JSON object."`
	Markdown    string `placeholder:"FILE" help:"Write the result for a pull request."`
	Report      string `placeholder:"DIR" help:"Write DIR/index.html, with the pictures side by side."`
}

func (c *verifyCmd) Run(ctx context.Context, std *streams) error {
	servers := &runServers{log: std.stderr, withTraces: true}
	defer servers.stop(ctx)
	result, err := c.verify(samedata.ForVerify(ctx), servers)
	showProgress("")
	if err != nil {
		result = verify.Undecided(err.Error())
	}
	if c.JSON {
		err = json.NewEncoder(std.stdout).Encode(result)
	} else {
		err = c.print(std.stdout, result)
	}
	if c.Markdown != "" {
		err = errors.Join(err, writeFile(c.Markdown, result.Markdown))
	}
	if c.Report != "" {
		err = errors.Join(err, writeFile(filepath.Join(c.Report, "index.html"), result.HTML))
	}
	switch {
	case err != nil || result.Verdict == verify.Unknown || result.Verdict != verify.Broken && result.LeftOutAnEngine():
		return exitError{exitCannotRun, err}
	case result.Verdict == verify.Broken:
		return exitError{code: exitFailed}
	}
	return nil
}

func (c *verifyCmd) print(w io.Writer, result verify.Result) error {
	headline := result.Headline()
	if c.Baseline && result.Verdict != verify.Unknown {
		headline = "Recorded a baseline of " + result.Walked.String()
	}
	_, err := fmt.Fprintln(w, headline)
	for _, line := range result.Lines(100) {
		fmt.Fprintln(w, line)
	}
	return err
}

func (c *verifyCmd) verify(ctx context.Context, servers *runServers) (none verify.Result, err error) {
	if c.BaseURL, err = baseURL(c.BaseURL); err != nil {
		return none, err
	}
	lib, err := c.library()
	if err != nil {
		return none, err
	}
	dir := lib.Dir()
	names, err := c.engines(dir, servers.log)
	if err != nil {
		return none, err
	}
	defer engines.Stop()
	defer devserver.Hold(ctx, dir)()
	return verifyInEach(names, func(engine engines.Name) (verify.Result, error) { return c.verifyIn(ctx, engine, dir, servers) })
}

func (c *verifyCmd) verifyIn(ctx context.Context, engine engines.Name, dir string, servers *runServers) (none verify.Result, _ error) {
	browser, err := servers.startWithBrowser(ctx, dir, c.BaseURL, engine)
	if err != nil {
		return none, err
	}
	defer engines.Close(browser)
	ctx, release := engines.UntilFailure(ctx, browser)
	defer release()
	pool := replay.NewPagePool(browser)
	defer pool.Close()

	walk := workspace.Walk{Base: c.BaseURL, Pages: pool.Page, Engine: engine, Alone: true, Secrets: secrets.Open(dir), Adjust: func(o *verify.Options) {
		o.AllowWrites, o.Replay.Login, o.Replay.CheckSite = c.AllowWrites, c.Login, servers.checkSite(c.BaseURL)
		o.NoPictures, o.Progress = c.Report == "", func(flow string) { showProgress("Walking " + flow) }
	}}
	keeper := servers.site.Evidence(workspace.CommandBaseline, walk)
	result, err := c.compare(ctx, keeper, servers, walk)
	if err != nil {
		return none, err
	}
	if !c.AllowWrites && result.StoppedAtAWrite() {
		if advice := project.DataAdvice(dir); advice != "" {
			result.Notes = append(result.Notes, "Steps that write are repeated only on data that is put back."+advice)
		}
	}
	return result, nil
}

func (c *verifyCmd) compare(ctx context.Context, keeper evidence.Keeper, servers *runServers, walk workspace.Walk) (none verify.Result, _ error) {
	switch {
	case c.Baseline:
		b, err := keeper.Record(ctx, nil)
		if err != nil {
			return none, err
		}
		return b.Summary(verify.Same), nil
	case c.Against != "":
		b, err := baselineAt(ctx, c.Against, keeper, servers, walk)
		if err != nil {
			return none, fmt.Errorf("cannot walk %s: %w", c.Against, err)
		}
		result, _ := keeper.CompareWith(ctx, b)
		result.Commit, result.BaselineFiles = b.Files, ""
		return result, nil
	}
	return keeper.Compare(ctx), nil
}
