package desktop

import (
	"context"
	"encoding/json"
	"log/slog"

	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"porthole/app/store"
)

const (
	selectedThreadPreference = "selectedThread"
	layoutPreference         = "layout"
	sizePreference           = "windowSize"
)

type windowSize struct {
	Width     int  `json:"width"`
	Height    int  `json:"height"`
	Maximised bool `json:"maximised"`
}

func restoreSize(st *store.Store, window *options.App) {
	size := windowSize{Width: window.Width, Height: window.Height}
	recall(st, sizePreference, &size)
	window.Width, window.Height = max(size.Width, window.MinWidth), max(size.Height, window.MinHeight)
	if size.Maximised {
		window.WindowStartState = options.Maximised
	}
}

func rememberSize(ctx context.Context, st *store.Store) {
	var size windowSize
	recall(st, sizePreference, &size)
	if size.Maximised = runtime.WindowIsMaximised(ctx); !size.Maximised || size.Width == 0 {
		size.Width, size.Height = runtime.WindowGetSize(ctx)
	}
	if err := remember(st, sizePreference, size); err != nil {
		slog.Warn("cannot remember the window's size", "error", err)
	}
}

func remember(st *store.Store, name string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return st.SetPreference(name, string(data))
}

// recall leaves value at its default if nothing usable was remembered.
func recall(st *store.Store, name string, value any) {
	if data, err := st.Preference(name); err == nil {
		_ = json.Unmarshal([]byte(data), value)
	}
}
