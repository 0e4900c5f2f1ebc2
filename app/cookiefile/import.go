package cookiefile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"porthole/browserpane"
	"porthole/browserpane/engine"
	"porthole/internal/text"
)

// Import adds a file's contents to a profile. It says what it took, and what it left out.
func Import(ctx context.Context, browser *browserpane.Browser, profile, path string) (string, error) {
	contents, err := read(path)
	if err != nil {
		return "", err
	}
	inFile := len(contents.Cookies)
	cookies := slices.DeleteFunc(contents.Cookies, func(c engine.Cookie) bool { return !c.Expires.IsZero() && c.Expires.Before(time.Now()) })
	if err := browser.ImportCookies(ctx, profile, cookies); err != nil {
		return "", err
	}
	items := 0
	var foreign []string
	for _, origin := range slices.Sorted(maps.Keys(contents.Storage)) {
		err := browser.ImportStorage(ctx, profile, origin, contents.Storage[origin])
		if _, notLocal := errors.AsType[*browserpane.NotLocalError](err); notLocal {
			foreign = append(foreign, origin)
		} else if err != nil {
			return "", fmt.Errorf("its cookies were taken, but not the localStorage of %s: %w", origin, err)
		} else {
			items += len(contents.Storage[origin])
		}
	}
	said := "Imported " + text.Plural(len(cookies), "cookie")
	if items > 0 {
		said += " and " + text.Plural(items, "localStorage item")
	}
	if expired := inFile - len(cookies); expired > 0 {
		said += fmt.Sprintf("; %d had expired", expired)
	}
	if len(foreign) > 0 {
		said += "; left out the localStorage of sites that are not local: " + text.Clip(strings.Join(foreign, ", "), 200)
	}
	if contents.HasIndexedDB {
		said += "; left out IndexedDB"
	}
	return said, nil
}

func read(path string) (Contents, error) {
	file, err := os.Open(path)
	if err != nil {
		return Contents{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxSize+1))
	if err != nil {
		return Contents{}, err
	}
	return Parse(data)
}
