package desktop

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"porthole/app/cookiefile"
	"porthole/app/workspace/panes"
	"porthole/browserpane"
	"porthole/internal/text"
)

// ProfilesAPI is the browser's profiles.
type ProfilesAPI struct{ *shell }

func init() { expose(func(s *shell) any { return &ProfilesAPI{s} }) }

// List returns the named profiles.
func (p *ProfilesAPI) List() []browserpane.ProfileInfo { return p.app.Shared.Browser.Profiles() }

// Create adds a profile under a name that is not taken.
func (p *ProfilesAPI) Create(profile browserpane.ProfileInfo) error {
	profile.Name = strings.TrimSpace(profile.Name)
	if slices.ContainsFunc(p.List(), func(other browserpane.ProfileInfo) bool { return strings.EqualFold(other.Name, profile.Name) }) {
		return fmt.Errorf("There is already a profile named %q.", profile.Name)
	}
	return p.Save(profile)
}

// Save changes a profile.
func (p *ProfilesAPI) Save(profile browserpane.ProfileInfo) error {
	return p.app.Shared.Browser.SaveProfile(profile)
}

// Delete removes a profile with its cookies and storage.
func (p *ProfilesAPI) Delete(name string) error { return p.app.Shared.Browser.DeleteProfile(name) }

// Use shows a thread's page in a profile.
func (p *ProfilesAPI) Use(pane *panes.Pane, name string) error { return pane.UseProfile(name) }

// ExportCookies saves a profile's cookies where the person chooses. It says what it did, or "" if they cancel.
func (p *ProfilesAPI) ExportCookies(ctx context.Context, name string) (string, error) {
	cookies, err := p.app.Shared.Browser.ExportCookies(ctx, name)
	if err != nil {
		return "", err
	}
	data, err := cookiefile.Format(cookies)
	if err != nil {
		return "", err
	}
	path, err := p.saveAs("Export cookies", name+"-cookies.json", data)
	if path == "" {
		return "", err
	}
	return fmt.Sprintf("Saved %s to %s", text.Plural(len(cookies), "cookie"), path), nil
}

// ImportCookies adds the cookies and localStorage of a file that the person chooses. It says what it did, or "" if they cancel.
func (p *ProfilesAPI) ImportCookies(ctx context.Context, name string) (string, error) {
	path, err := runtime.OpenFileDialog(p.ctx, runtime.OpenDialogOptions{Title: "Import cookies"})
	if err != nil || path == "" {
		return "", err
	}
	said, err := cookiefile.Import(ctx, p.app.Shared.Browser, name, path)
	if err != nil {
		return "", fmt.Errorf("Cannot import %s: %w", filepath.Base(path), err)
	}
	return said, nil
}
