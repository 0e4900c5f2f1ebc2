package cli

import (
	"fmt"
	"io"

	"porthole/app/engines"
	"porthole/journeys/verify"
)

// enginesFlag is for the commands that can do their job in each engine.
type enginesFlag struct {
	Engine []engines.Name `placeholder:"NAME" help:"webkit, chromium, or both with a comma. By default, \"engines\" in the project's settings."`
}

func (f enginesFlag) engines(dir string, log io.Writer) ([]engines.Name, error) {
	if len(f.Engine) > 0 {
		return engines.Named(f.Engine...)
	}
	names, missing := engines.OfProject(dir)
	for _, name := range missing {
		fmt.Fprintf(log, "Not run in %s: the project lists it, but this build of Porthole has none.\n", name.Title())
	}
	return names, nil
}

// verifyInEach merges the engines' results. One that cannot run does not keep the others from it.
func verifyInEach(names []engines.Name, in func(engines.Name) (verify.Result, error)) (verify.Result, error) {
	if len(names) == 1 {
		return in(names[0])
	}
	var titles []string
	var results []verify.Result
	for _, name := range names {
		result, err := in(name)
		if err != nil {
			result = verify.Undecided(err.Error())
		}
		titles, results = append(titles, name.Title()), append(results, result)
	}
	return verify.Merge(titles, results), nil
}
