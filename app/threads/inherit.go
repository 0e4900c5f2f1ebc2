package threads

import (
	"cmp"
	"slices"

	"porthole/app/store"
)

// accessPreference holds, for each project, the access that the person last chose in one of its chats.
const accessPreference = "access/"

// inherit gives a new chat the project's access, agent and address. An agent in a terminal starts with none of them.
func (s *Service) inherit(saved *store.Thread) error {
	if saved.Access = store.AccessAsk; saved.Kind != store.Chat {
		return nil
	}
	recent := s.List()
	foreign := func(t Thread) int { return map[bool]int{true: 1}[t.ProjectID != saved.ProjectID] }
	slices.SortStableFunc(recent, func(a, b Thread) int { return foreign(a) - foreign(b) })
	for _, other := range recent {
		if saved.Agent == "" && other.Agent != "" {
			saved.Agent, saved.Choices = other.Agent, other.Choices
		}
		// A worktree has a server of its own.
		if other.Folder == saved.Folder {
			saved.URL = cmp.Or(saved.URL, other.URL)
		}
	}
	access, err := s.store.Preference(accessPreference + saved.ProjectID)
	saved.Access = cmp.Or(store.Access(access), store.AccessAsk)
	return err
}
