package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"golang.org/x/term"

	"porthole/journeys"
	"porthole/journeys/library"
	reports "porthole/journeys/report"
	"porthole/journeys/secrets"
	"porthole/journeys/workbench"
)

type journeyCmd struct {
	List   journeyListCmd   `cmd:"" help:"List the project's journeys."`
	Check  journeyCheckCmd  `cmd:"" help:"Validate journeys without running them. Exit status 2 if one could not run."`
	Import journeyImportCmd `cmd:"" help:"Convert Elyra journeys or Chrome DevTools recordings."`
	Export journeyExportCmd `cmd:"" help:"Write a journey as a Playwright test."`
	Secret journeySecretCmd `cmd:"" help:"Store one of the project's secrets in the system keyring."`
	Schema journeySchemaCmd `cmd:"" help:"Print the JSON Schema of journey files."`
}

type journeyListCmd struct {
	projectFlag
	JSON bool `name:"json" help:"Print one JSON object."`
}

func (c *journeyListCmd) Run(std *streams) error {
	lib, err := c.library()
	if err != nil {
		return err
	}
	listed, logins := workbench.Describe(lib, lib.List()), workbench.Describe(lib, lib.Logins())
	if c.JSON {
		return json.NewEncoder(std.stdout).Encode(map[string]any{"journeys": listed, "logins": logins})
	}
	if len(listed) == 0 {
		fmt.Fprintf(std.stderr, "No journeys in %s. Record one in the app, or give --project.\n", filepath.Join(lib.Dir(), library.JourneysDir))
	}
	table := tabwriter.NewWriter(std.stdout, 0, 0, 2, ' ', 0)
	for _, item := range append(listed, logins...) {
		about := item.Description
		if item.Disabled {
			about = "disabled: " + about
		}
		if item.Problem != "" {
			about = "cannot run: " + item.Problem
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", reports.Printable(item.Name), reports.Printable(item.File), reports.Printable(about))
	}
	return table.Flush()
}

type journeyCheckCmd struct {
	Journeys []string `arg:"" optional:"" name:"name|file" help:"The journeys to check. All by default, and the logins."`
	projectFlag
}

func (c *journeyCheckCmd) Run(std *streams) error {
	lib, entries, err := c.choose(c.Journeys)
	if err != nil {
		return cannotRun(err)
	}
	if len(c.Journeys) == 0 {
		entries = append(entries, lib.Logins()...)
	}
	var verdict error
	for _, entry := range entries {
		plan, err := lib.Plan(entry)
		if err == nil && !plan.Checks {
			err = fmt.Errorf("%s: it has no expect step, so a replay would prove nothing; add one", entry.File)
		}
		if err != nil {
			fmt.Fprintln(std.stdout, "✗", reports.Printable(err.Error()))
			verdict = exitError{code: exitCannotRun}
			continue
		}
		fmt.Fprintln(std.stdout, "✓", reports.Printable(entry.File))
		printNotes(std.stdout, entry.Warnings)
	}
	return verdict
}

func printNotes(w io.Writer, notes []string) {
	for _, note := range notes {
		fmt.Fprintln(w, "    note:", reports.Printable(note))
	}
}

type journeySecretCmd struct {
	Name string `arg:"" help:"The NAME in {{secret.NAME}}. Its value is read from stdin."`
	projectFlag
	Delete bool `help:"Remove it instead."`
}

func (c *journeySecretCmd) Run(ctx context.Context, std *streams) error {
	lib, err := c.library()
	if err != nil {
		return err
	}
	store := secrets.Open(lib.Dir())
	if c.Delete {
		return cannotRun(store.Delete(ctx, c.Name))
	}
	value, err := c.read(std)
	if err == nil {
		err = store.Set(ctx, c.Name, value)
	}
	if _, unstored := errors.AsType[*secrets.KeyringError](err); unstored {
		err = fmt.Errorf("%w; set %s%s instead", err, secrets.EnvPrefix, c.Name)
	}
	return cannotRun(err)
}

func (c *journeySecretCmd) read(std *streams) (string, error) {
	if file, ok := std.stdin.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		fmt.Fprintf(std.stderr, "%s: ", c.Name)
		defer fmt.Fprintln(std.stderr)
		value, err := term.ReadPassword(int(file.Fd()))
		return string(value), err
	}
	line, err := bufio.NewReader(std.stdin).ReadString('\n')
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return strings.TrimRight(line, "\r\n"), err
}

type journeySchemaCmd struct{}

func (journeySchemaCmd) Run(std *streams) error {
	_, err := std.stdout.Write(journeys.Schema())
	return err
}
