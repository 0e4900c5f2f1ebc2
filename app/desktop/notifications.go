package desktop

import (
	"log/slog"
	"sync"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"porthole/app/threads"
)

// notifyWhenAway sends a desktop notification when a thread needs the person and they are not looking at it.
func (s *shell) notifyWhenAway() {
	connect := sync.OnceValue(func() error {
		err := runtime.InitializeNotifications(s.ctx)
		runtime.OnNotificationResponse(s.ctx, func(result runtime.NotificationResult) {
			if _, err := s.app.Threads.Get(result.Response.ID); err == nil && result.Error == nil {
				s.app.Threads.Show(result.Response.ID)
				s.raise()
			}
		})
		return err
	})
	notify := func(attention threads.Attention) {
		selected, _ := s.app.Store.Preference(selectedThreadPreference)
		if selected == attention.ThreadID && s.engine.WindowIsActive() {
			return
		}
		err := connect()
		if err == nil {
			err = runtime.SendNotification(s.ctx, runtime.NotificationOptions{ID: attention.ThreadID, Title: attention.Title, Body: attention.Body})
		}
		if err != nil {
			slog.Debug("cannot send a notification", "error", err)
		}
	}
	threads.NeedsPerson.Subscribe(s.app.Bus, func(attention threads.Attention) { go notify(attention) })
}
