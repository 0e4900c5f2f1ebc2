package terminal

import (
	"cmp"
	"iter"
	"maps"
	"path/filepath"
	"slices"

	"porthole/app/control"
	"porthole/app/store"
	"porthole/app/threads"
)

// An occupant is an outside agent that is using a thread. It starts `porthole mcp` and it runs hooks, and the two share
// no id. They are matched by their parent processes.
type occupant struct {
	threadID  string
	folder    string
	connected bool  // `porthole mcp` is there
	ancestors []int // of `porthole mcp`, or of the last hook while that is not there
	session   string
	turn      *threads.Turn
	lastEvent string // of the last hook

	fixHeading string // the first line of the failures that the agent is fixing
	fullReport string // those failures, if the hook shortened them and browser_inbox has not handed them over
}

// connectAgent finds the thread for `porthole mcp`: the one it had, one that its hooks use, an idle one, or a new one.
func (s *Service) connectAgent(request control.Request) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	found, err := s.occupy(request.Dir, func(candidate *occupant) bool {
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

// disconnectAgent frees a thread for the next agent, and returns the turn that was left open there.
func (s *Service) disconnectAgent(threadID string) *threads.Turn {
	s.mu.Lock()
	defer s.mu.Unlock()
	left := s.occupants[threadID]
	delete(s.occupants, threadID)
	if left == nil {
		return nil
	}
	return left.turn
}

// occupy returns the unconnected occupant that the caller owns, else a new one in an idle or new thread.
func (s *Service) occupy(dir string, owns func(*occupant) bool) (*occupant, error) {
	project, existing, err := s.terminalThreads(dir, "")
	if err != nil {
		return nil, err
	}
	var idle string
	for _, thread := range existing {
		candidate := cmp.Or(s.occupants[thread.ID], &occupant{threadID: thread.ID, folder: thread.Folder})
		switch {
		case candidate.connected:
		case owns(candidate):
			s.occupants[thread.ID] = candidate
			return candidate, nil
		case thread.Status == threads.Idle && (idle == "" || s.options.Untested(thread.ID) && !s.options.Untested(idle)):
			idle = thread.ID
		}
	}
	if idle == "" {
		thread, err := s.options.Threads.Create(threads.NewThread{ProjectID: project.ID, Title: "Terminal agent", Kind: store.Terminal})
		if err != nil {
			return nil, err
		}
		idle = thread.ID
	}
	s.occupants[idle] = &occupant{threadID: idle, folder: project.Dir}
	return s.occupants[idle], nil
}

// occupantOfHook finds the occupant that ran a hook, or nil.
func (s *Service) occupantOfHook(request control.Request) *occupant {
	for id := range s.occupants {
		if _, err := s.options.Threads.Get(id); err != nil {
			delete(s.occupants, id)
		}
	}
	return likeliest(maps.Values(s.occupants), request)
}

// likeliest returns the one of the occupants that a request is most likely from, or nil.
func likeliest(occupants iter.Seq[*occupant], request control.Request) (best *occupant) {
	var bestRank []int
	for candidate := range occupants {
		if rank := candidate.rank(request); rank != nil && (best == nil || slices.Compare(rank, bestRank) < 0) {
			best, bestRank = candidate, rank
		}
	}
	return best
}

// rank orders the occupants that a hook may belong to, lowest first. It is nil for another agent.
func (o *occupant) rank(hook control.Request) []int {
	if hook.Session != "" && hook.Session == o.session {
		return []int{-1}
	}
	if inside, err := filepath.Rel(o.folder, hook.Dir); err != nil || !filepath.IsLocal(inside) {
		return nil
	}
	distance := slices.IndexFunc(hook.Ancestors, func(pid int) bool { return slices.Contains(o.ancestors, pid) })
	if distance < 0 {
		distance = len(hook.Ancestors)
	}
	startedMCP := o.connected && len(o.ancestors) > 0 && slices.Contains(hook.Ancestors, o.ancestors[0])
	otherSession := hook.Session != "" && o.session != ""
	// Two agents in one terminal share ancestors too, so only the very same process may bring a new session.
	if otherSession && !startedMCP {
		return nil
	}
	midTurn := o.turn != nil
	return []int{distance, order(otherSession), order(midTurn != (hook.Op == control.OpTurnEnd)), order(!o.connected)}
}

// order sorts false before true.
func order(later bool) int {
	if later {
		return 1
	}
	return 0
}
