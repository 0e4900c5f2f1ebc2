package browserpane

import (
	"context"
	"maps"

	"porthole/browserpane/inpage"
	"porthole/browserpane/proxy"
)

// ImportStorage adds items to the localStorage of a development server, in the shared profile or a named one.
// It returns a *NotLocalError for any other site, whose storage could be reached only by visiting it.
func (b *Browser) ImportStorage(ctx context.Context, profile, origin string, items map[string]string) error {
	if _, err := b.keptProfile(profile); err != nil {
		return err
	}
	if !b.hosts.IsDev(hostOf(origin), true) {
		return &NotLocalError{URL: origin, Host: hostOf(origin)}
	}
	pane, err := b.NewPane(PaneOptions{Profile: profile})
	if err != nil {
		return err
	}
	defer pane.Close()
	page, err := pane.Guard().Drive(ctx, "an import")
	if err != nil {
		return err
	}
	if _, err := page.Open(ctx, originOf(origin)+proxy.BlankPath); err != nil {
		return err
	}
	_, err = read(ctx, page, func(a *action) (none struct{}, err error) {
		stored, err := a.script(nil).ReadStorage()
		if err != nil {
			return none, err
		}
		merged := map[string]string{}
		maps.Copy(merged, stored.Local)
		maps.Copy(merged, items)
		return none, a.script(nil).ReplaceStorage(inpage.Storage{Local: merged})
	})
	return err
}
