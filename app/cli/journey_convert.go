package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"porthole/internal/jsonc"
	"porthole/journeys/convert"
	"porthole/journeys/library"
	"porthole/journeys/playwright"
	reports "porthole/journeys/report"
	"porthole/journeys/workbench"
)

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
	destination, revision := lib.FileFor(library.JourneysDir, j.Name), ""
	if c.Overwrite {
		revision = lib.Read(destination).Revision
	}
	if _, err := lib.Write(destination, j, revision); err != nil {
		if _, exists := workbench.ExistingFile(err); exists {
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
