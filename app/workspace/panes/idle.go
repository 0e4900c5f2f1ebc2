package panes

import (
	"context"
	"slices"
	"time"

	"porthole/app/threads"
)

// maxLoaded is how many threads keep their pages in memory, at about 60 MB each.
const maxLoaded = 6

// unloadIdle frees the views of the threads that were used longest ago. They load again on return.
func (m *Window) unloadIdle() {
	loaded := slices.DeleteFunc(m.all(), func(p *Pane) bool { return !p.HasView() })
	used := map[*Pane]time.Time{}
	for _, p := range loaded {
		p.mu.Lock()
		used[p] = p.lastUsed
		p.mu.Unlock()
	}
	slices.SortFunc(loaded, func(a, b *Pane) int { return used[b].Compare(used[a]) })
	for _, p := range loaded[min(maxLoaded, len(loaded)):] {
		if thread, err := m.threads.Get(p.threadID); err != nil || thread.Status != threads.Idle {
			continue
		}
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		if p.CanUnload(ctx) {
			p.Unload()
		}
		cancel()
	}
}
