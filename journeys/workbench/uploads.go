package workbench

import (
	"path/filepath"
	"slices"

	"porthole/browserpane"
	"porthole/journeys"
)

// withPaths gives an upload the paths of its files in the project. The page itself knows only their names.
func (w *Workbench) withPaths(pane *browserpane.Pane, did browserpane.Observed) browserpane.Observed {
	if journeys.Action(did.Action) != journeys.Upload {
		return did
	}
	chosen := pane.ChosenFiles()
	for i, name := range did.Values {
		at := slices.IndexFunc(chosen, func(path string) bool { return filepath.Base(path) == name })
		if at < 0 {
			continue
		}
		if inside, ok := journeys.UploadPath(w.library.Dir(), chosen[at]); ok {
			did.Values[i] = inside
		} else if !w.lacksFile(name) {
			did.Values[i] = chosen[at] // its name alone would stand for another file
		}
	}
	return did
}
