package library

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"porthole/internal/jsonc"
)

// Disabled reports whether the journey runs only when it is named.
func (e Entry) Disabled() bool { return e.Journey != nil && e.Journey.Disabled }

// Enabled is List without the journeys that are disabled.
func (l Library) Enabled() []Entry { return slices.DeleteFunc(l.List(), Entry.Disabled) }

var notDisabled = regexp.MustCompile(`\r?\n  "disabled": false,`)

// SetDisabled changes that one field of a file, provided that it still has the given revision.
func (l Library) SetDisabled(file, expected string, disabled bool) error {
	if isElyra(file) {
		return fmt.Errorf("%s is in Elyra's format; convert it first with `porthole journey import %[1]s`", file)
	}
	data, err := jsonc.ReadFile(l.path(file))
	if err != nil {
		return unreadable(file, err)
	}
	present := false
	data, err = jsonc.Replace(file, data, func(root *jsonc.Value) map[*jsonc.Value]string {
		if present = root.Get("disabled") != nil; !present {
			return nil
		}
		return map[*jsonc.Value]string{root.Get("disabled"): strconv.FormatBool(disabled)}
	})
	if err == nil && disabled && !present {
		data, err = jsonc.PrependMember(file, data, `"disabled": true`)
	}
	if err == nil {
		_, err = l.write(file, notDisabled.ReplaceAll(data, nil), expected)
	}
	return err
}
