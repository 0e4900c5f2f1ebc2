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
	"porthole/journeys/convert"
	"porthole/journeys/jsonc"
	"porthole/journeys/library"
	"porthole/journeys/playwright"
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

func cannotRun(err error) error {
	if err == nil {
		return nil
	}
	return exitError{exitCannotRun, err}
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
		fmt.Fprintf(std.stderr, "No journeys in %s.\n", filepath.Join(lib.Dir(), library.JourneysDir))
	}
	table := tabwriter.NewWriter(std.stdout, 0, 0, 2, ' ', 0)
	for _, item := range append(listed, logins...) {
		about := item.Description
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
			err = fmt.Errorf("%s: it has no expect step, so a replay would prove nothing", entry.File)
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

type journeyImportCmd struct {
	Files []string `arg:"" name:"file" help:"The files to convert, or the names of the project's Elyra journeys."`
	projectFlag
	Name      string `help:"The new journey's name."`
	Overwrite bool   `help:"Replace a journey of the same name."`
}

func (c *journeyImportCmd) Run(std *streams) error {
	lib, err := c.library()
	if err != nil {
		return err
	}
	if c.Name != "" && len(c.Files) > 1 {
		return cannotRun(errors.New("--name is for one file at a time"))
	}
	var problems []error
	for _, file := range c.Files {
		problems = append(problems, c.importOne(lib, file, std.stdout))
	}
	return cannotRun(errors.Join(problems...))
}

func (c *journeyImportCmd) importOne(lib library.Library, file string, out io.Writer) error {
	data, err := jsonc.ReadFile(file)
	if errors.Is(err, os.ErrNotExist) {
		if original, findErr := lib.FindForeign(file); findErr == nil {
			file = original.File
			data, err = jsonc.ReadFile(filepath.Join(lib.Dir(), file))
		}
	}
	if err != nil {
		return err
	}
	j, notes, err := convert.Import(file, data)
	if err != nil {
		return err
	}
	if c.Name != "" {
		j.Name = c.Name
	}
	destination, revision := library.FileFor(library.JourneysDir, j.Name), ""
	if c.Overwrite {
		revision = lib.Read(destination).Revision
	}
	if _, err := lib.Write(destination, j, revision); err != nil {
		if _, exists := workbench.InTheWay(err); exists {
			err = fmt.Errorf("%w; give --name or --overwrite", err)
		}
		return err
	}
	fmt.Fprintf(out, "%s → %s\n", reports.Printable(file), destination)
	printNotes(out, notes)
	return nil
}

type journeyExportCmd struct {
	Journey string `arg:"" name:"name|file"`
	projectFlag
	Format string `enum:"playwright" default:"playwright" help:"The format to write."`
	Output string `short:"o" placeholder:"FILE" help:"Write to this file, such as tests/checkout.spec.ts, instead of stdout."`
}

func (c *journeyExportCmd) Run(std *streams) error {
	lib, err := c.library()
	if err != nil {
		return err
	}
	plan, err := lib.Plan(namedEntry(lib, c.Journey))
	if err != nil {
		return cannotRun(err)
	}
	source, notes, err := playwright.Export(plan)
	if err != nil {
		return cannotRun(err)
	}
	printNotes(std.stderr, notes)
	write := func(w io.Writer) error { _, err := io.WriteString(w, source); return err }
	if c.Output == "" {
		return write(std.stdout)
	}
	return cannotRun(writeFile(c.Output, write))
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

func writeFile(path string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}
