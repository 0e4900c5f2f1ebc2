package terminal

import (
	"cmp"
	"path/filepath"
	"slices"

	"porthole/app/control"
	"porthole/app/store"
	"porthole/app/threads"
)

// A seat is an outside agent's hold on a thread. The agent shows itself in two ways that share no id: it starts
// `porthole mcp`, and it runs hooks. What ties them is that both descend from its process.
type seat struct {
	threadID  string
	folder    string
	connected bool  // `porthole mcp` is there
	ancestors []int // of `porthole mcp`, or of the last hook while that is not there
	session   string
	turn      *threads.Turn
}

// seatAgent finds the thread for `porthole mcp`: the one it had, one that its hooks use, an idle one, or a new one.
func (s *Service) seatAgent(request control.Request) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	found, err := s.vacantSeat(request.Dir, func(candidate *seat) bool {
		return candidate.threadID == request.Thread ||
			len(request.Ancestors) > 0 && slices.Contains(candidate.ancestors, request.Ancestors[0])
	})
	if err != nil {
		return "", err
	}
	found.connected, found.ancestors = true, request.Ancestors
	s.options.Threads.Notice(found.threadID, cmp.Or(request.Client, "An agent")+" connected.")
	return found.threadID, nil
}

// unseatAgent frees a thread for the next agent, and returns the turn that was left open there.
func (s *Service) unseatAgent(threadID string) *threads.Turn {
	s.mu.Lock()
	defer s.mu.Unlock()
	left := s.seats[threadID]
	delete(s.seats, threadID)
	if left == nil {
		return nil
	}
	return left.turn
}

// vacantSeat gives a seat without `porthole mcp` that the caller owns, else a fresh one in an idle or new thread.
func (s *Service) vacantSeat(dir string, owns func(*seat) bool) (*seat, error) {
	project, existing, err := s.terminalThreads(dir, "")
	if err != nil {
		return nil, err
	}
	var idle string
	for _, thread := range existing {
		candidate := cmp.Or(s.seats[thread.ID], &seat{threadID: thread.ID, folder: thread.Folder})
		switch {
		case candidate.connected:
		case owns(candidate):
			s.seats[thread.ID] = candidate
			return candidate, nil
		case thread.Status == threads.Idle:
			idle = cmp.Or(idle, thread.ID)
		}
	}
	if idle == "" {
		thread, err := s.options.Threads.Create(threads.NewThread{ProjectID: project.ID, Title: "Terminal agent", Kind: store.Terminal})
		if err != nil {
			return nil, err
		}
		idle = thread.ID
	}
	s.seats[idle] = &seat{threadID: idle, folder: project.Dir}
	return s.seats[idle], nil
}

// seatOfHook finds the seat of the agent that ran a hook, or nil.
func (s *Service) seatOfHook(request control.Request) *seat {
	var best *seat
	var bestRank []int
	for id, candidate := range s.seats {
		if _, err := s.options.Threads.Get(id); err != nil {
			delete(s.seats, id)
			continue
		}
		if rank := candidate.rank(request); rank != nil && (best == nil || slices.Compare(rank, bestRank) < 0) {
			best, bestRank = candidate, rank
		}
	}
	return best
}

// rank orders the seats that a hook may belong to, lowest first. It is nil for a seat that is another agent's.
func (s *seat) rank(hook control.Request) []int {
	if hook.Session != "" && hook.Session == s.session {
		return []int{-1}
	}
	if inside, err := filepath.Rel(s.folder, hook.Dir); err != nil || !filepath.IsLocal(inside) {
		return nil
	}
	distance := slices.IndexFunc(hook.Ancestors, func(pid int) bool { return slices.Contains(s.ancestors, pid) })
	if distance < 0 {
		distance = len(hook.Ancestors)
	}
	startedMCP := s.connected && len(s.ancestors) > 0 && slices.Contains(hook.Ancestors, s.ancestors[0])
	otherSession := hook.Session != "" && s.session != ""
	// Two agents in one terminal share ancestors too, so only the very same process may bring a new session.
	if otherSession && !startedMCP {
		return nil
	}
	midTurn := s.turn != nil
	return []int{distance, order(otherSession), order(midTurn != (hook.Op == control.OpTurnEnd)), order(!s.connected)}
}

// order sorts false before true.
func order(later bool) int {
	if later {
		return 1
	}
	return 0
}
