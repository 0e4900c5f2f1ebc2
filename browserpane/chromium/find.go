package chromium

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// PathVariable names the browser to use. It outranks the setting.
const PathVariable = "PORTHOLE_CHROMIUM"

// ErrNotFound is returned by [Find] on a machine that has no such browser.
var ErrNotFound = errors.New("no Chrome, Chromium or Edge was found: install one, or give its path in " + PathVariable)

// Find returns the browser that the environment or else the setting names, or else the first that is installed.
func Find(setting string) (string, error) {
	if named := cmp.Or(os.Getenv(PathVariable), setting); named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fmt.Errorf("the browser that %s or the setting \"chromium\" names cannot be run: %w", PathVariable, err)
		}
		return filepath.Abs(path)
	}
	for _, candidate := range usualPlaces() {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", ErrNotFound
}

func usualPlaces() []string {
	places := []string{
		"google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "microsoft-edge", "microsoft-edge-stable",
		"/opt/google/chrome/chrome", "/usr/bin/chromium", "/opt/microsoft/msedge/msedge",
	}
	for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge"} {
		for _, root := range []string{"/", os.Getenv("HOME")} {
			places = append(places, filepath.Join("/", root, "Applications", app+".app", "Contents", "MacOS", app))
		}
	}
	return places
}
