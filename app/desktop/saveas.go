package desktop

import (
	"fmt"

	"github.com/google/renameio/v2"
	"github.com/wailsapp/wails/v2/pkg/runtime"
)

// saveAs writes a file that only the person can read. It returns "" if they cancel.
func (s *shell) saveAs(title, name string, data []byte) (string, error) {
	path, err := runtime.SaveFileDialog(s.ctx, runtime.SaveDialogOptions{Title: title, DefaultFilename: name})
	if err != nil || path == "" {
		return "", err
	}
	if err := renameio.WriteFile(path, data, 0o600, renameio.WithStaticPermissions(0o600)); err != nil {
		return "", fmt.Errorf("Cannot save %s: %w", path, err)
	}
	return path, nil
}
