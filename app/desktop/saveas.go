package desktop

import (
	"fmt"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"porthole/internal/files"
)

// saveAs writes a file that only the person can read. It returns "" if they cancel.
func (s *shell) saveAs(title, name string, data []byte) (string, error) {
	path, err := runtime.SaveFileDialog(s.ctx, runtime.SaveDialogOptions{Title: title, DefaultFilename: name})
	if err != nil || path == "" {
		return "", err
	}
	if err := files.WritePrivate(path, data); err != nil {
		return "", fmt.Errorf("Cannot save %s: %w", path, err)
	}
	return path, nil
}
