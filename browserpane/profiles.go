package browserpane

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"porthole/browserpane/engine"
	"porthole/internal/files"
)

// The profiles that always exist.
const (
	// SharedProfile is where every pane starts.
	SharedProfile = "shared"
	// PrivateProfile is empty each time that it is chosen, and belongs to one pane.
	PrivateProfile = "private"
)

// MaxProfileDescription is in bytes.
const MaxProfileDescription = 4000

// ProfileInfo describes a named profile.
type ProfileInfo struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Confirm asks the person before each use by an agent.
	Confirm bool `json:"confirm"`
}

// A profile's name is also the name of its folder.
var profileName = regexp.MustCompile(`^[\pL\pN][\pL\pN @._-]{0,47}$`)

func (b *Browser) profileDir(name string) string {
	if b.options.Dir == "" {
		return ""
	}
	return filepath.Join(b.options.Dir, "profiles", name)
}

func (b *Browser) profileList() string { return filepath.Join(b.options.Dir, "profiles.json") }

func (b *Browser) loadProfileInfos() error {
	if b.options.Dir == "" {
		return nil
	}
	data, err := os.ReadFile(b.profileList())
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = json.Unmarshal(data, &b.infos)
	}
	if err != nil {
		return fmt.Errorf("cannot read the list of profiles, %s: %w", b.profileList(), err)
	}
	b.infos = slices.DeleteFunc(b.infos, func(info ProfileInfo) bool { return !profileName.MatchString(info.Name) })
	return nil
}

func (b *Browser) storeProfileInfosLocked(infos []ProfileInfo) error {
	if b.options.Dir != "" {
		data, _ := json.MarshalIndent(infos, "", "  ")
		if err := os.MkdirAll(b.options.Dir, 0o700); err != nil {
			return err
		}
		if err := files.WritePrivate(b.profileList(), data); err != nil {
			return err
		}
	}
	b.infos = infos
	return nil
}

func (b *Browser) profileIndexLocked(name string) int {
	return slices.IndexFunc(b.infos, func(info ProfileInfo) bool { return info.Name == name })
}

func (b *Browser) checkProfileLocked(name string) error {
	if name == SharedProfile || name == PrivateProfile || b.profileIndexLocked(name) >= 0 {
		return nil
	}
	names := []string{SharedProfile, PrivateProfile}
	for _, info := range b.infos {
		names = append(names, info.Name)
	}
	return fmt.Errorf("there is no profile %s, only %s", Quote(name), strings.Join(names, ", "))
}

// Profiles lists the named profiles.
func (b *Browser) Profiles() []ProfileInfo {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.infos)
}

// Validate reports a profile that cannot be saved.
func (info ProfileInfo) Validate() error {
	switch {
	case strings.EqualFold(info.Name, SharedProfile), strings.EqualFold(info.Name, PrivateProfile):
		return fmt.Errorf("the profile %s is built in; choose another name", Quote(info.Name))
	case !profileName.MatchString(info.Name):
		return fmt.Errorf("%s cannot name a profile: use up to 48 letters, digits, spaces, dots and dashes", Quote(info.Name))
	case len(info.Description) > MaxProfileDescription:
		return fmt.Errorf("a profile's description is at most %d bytes", MaxProfileDescription)
	}
	return nil
}

// SaveProfile creates a named profile, or changes one.
func (b *Browser) SaveProfile(info ProfileInfo) error {
	if err := info.Validate(); err != nil {
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	infos := slices.Clone(b.infos)
	if i := b.profileIndexLocked(info.Name); i >= 0 {
		infos[i] = info
	} else {
		infos = append(infos, info)
	}
	return b.storeProfileInfosLocked(infos)
}

// DeleteProfile removes a named profile with its cookies and storage. Panes that use it go back to the shared one.
func (b *Browser) DeleteProfile(name string) error {
	if err := (ProfileInfo{Name: name}).Validate(); err != nil {
		return err
	}
	b.mu.Lock()
	err := b.checkProfileLocked(name)
	if err == nil {
		err = b.storeProfileInfosLocked(slices.DeleteFunc(slices.Clone(b.infos), func(info ProfileInfo) bool { return info.Name == name }))
	}
	open := b.profiles[name]
	if err == nil {
		delete(b.profiles, name)
	}
	b.mu.Unlock()
	if err != nil {
		return err
	}
	for _, pane := range b.openPanes() {
		pane.leaveProfile(name)
	}
	if open != nil {
		open.save.Stop()
		ctx, cancel := context.WithTimeout(context.Background(), DefaultTimeout)
		defer cancel()
		_ = open.session.Clear(ctx)
		open.close()
	}
	return os.RemoveAll(b.profileDir(name))
}

func (b *Browser) keptProfile(name string) (*profile, error) {
	if name == PrivateProfile {
		return nil, errors.New("the private profile is not stored; choose the shared one or a named one")
	}
	return b.profile(name, nil)
}

// ExportCookies returns the cookies of the shared profile or a named one, values included. It is for the person.
func (b *Browser) ExportCookies(ctx context.Context, name string) ([]engine.Cookie, error) {
	p, err := b.keptProfile(name)
	if err != nil {
		return nil, err
	}
	return p.cookies(ctx)
}

// ImportCookies adds cookies to the shared profile or a named one.
func (b *Browser) ImportCookies(ctx context.Context, name string, cookies []engine.Cookie) error {
	p, err := b.keptProfile(name)
	if err != nil {
		return err
	}
	for _, cookie := range cookies {
		if err := checkCookie(cookie); err != nil {
			return err
		}
	}
	return p.setCookies(ctx, cookies)
}

func checkCookie(cookie engine.Cookie) error {
	switch {
	case cookie.Name == "" || strings.ContainsAny(cookie.Name, "=; \t\r\n\x00"):
		return fmt.Errorf("%s cannot name a cookie", Quote(cookie.Name))
	case strings.ContainsAny(cookie.Value+cookie.Path, ";\r\n\x00"):
		return fmt.Errorf("the cookie %s has a semicolon or a line break in it", Quote(cookie.Name))
	case cookie.Domain == "":
		return fmt.Errorf("the cookie %s has no domain", Quote(cookie.Name))
	case !slices.Contains([]string{"", "None", "Lax", "Strict"}, cookie.SameSite):
		return fmt.Errorf("the cookie %s: sameSite is Strict, Lax or None", Quote(cookie.Name))
	}
	return nil
}
