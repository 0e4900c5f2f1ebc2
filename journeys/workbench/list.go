package workbench

import (
	"sync"
	"time"

	"porthole/journeys/library"
	"porthole/journeys/replay"
)

// LastResult is what is remembered of a journey's latest replay. Its JSON is stored.
type LastResult struct {
	Status  replay.Status `json:"status"`
	Ms      int64         `json:"ms"`
	Step    int           `json:"step,omitempty"`
	Message string        `json:"message,omitempty"`
	At      time.Time     `json:"at"`
	// Digest is that of the plan that ran.
	Digest string `json:"digest"`
}

// Results keeps the last result of each file in one checkout.
type Results interface {
	Last(file string) (LastResult, bool)
	Keep(file string, result LastResult)
}

type resultsInMemory struct{ byFile sync.Map }

func (r *resultsInMemory) Keep(file string, result LastResult) { r.byFile.Store(file, result) }

func (r *resultsInMemory) Last(file string) (LastResult, bool) {
	stored, _ := r.byFile.Load(file)
	result, ok := stored.(LastResult)
	return result, ok
}

// Listed is a journey or a login, as a list shows it.
type Listed struct {
	File        string            `json:"file"`
	Name        string            `json:"name"`
	Description string            `json:"description"`
	Params      map[string]string `json:"params,omitempty"`
	Outputs     []string          `json:"outputs"`
	Steps       int               `json:"steps"`
	Gates       []library.Gate    `json:"gates"`
	// Secrets names the secrets that it needs.
	Secrets  []string `json:"secrets"`
	Foreign  bool     `json:"foreign"`
	ByHand   bool     `json:"byHand"`
	Disabled bool     `json:"disabled,omitempty"`
	Revision string   `json:"revision"`
	Digest   string   `json:"digest"`
	// Problem says why it cannot run.
	Problem string `json:"problem,omitempty"`
	// Last is absent once the journey has changed, since the result was another journey's.
	Last *LastResult `json:"last,omitempty"`
}

// Describe lists entries of a library, without their results.
func Describe(lib library.Library, entries []library.Entry) []Listed {
	list := make([]Listed, len(entries))
	for i, entry := range entries {
		item := &list[i]
		*item = Listed{File: entry.File, Name: entry.Name, Foreign: entry.Foreign(), Disabled: entry.Disabled(), Revision: entry.Revision}
		if j := entry.Journey; j != nil {
			item.Description, item.Params, item.Steps, item.ByHand = j.Description, j.Params, len(j.Steps), j.ByHand
		}
		plan, err := lib.Plan(entry)
		if err != nil {
			item.Problem = err.Error()
			continue
		}
		item.Outputs, item.Gates, item.Digest, item.Secrets = plan.Outputs, plan.Gates, plan.Digest, plan.Secrets()
	}
	return list
}

// Describe lists entries of the workbench's library, with their last results.
func (w *Workbench) Describe(entries []library.Entry) []Listed {
	list := Describe(w.library, entries)
	for i, item := range list {
		if last, ok := w.config.Results.Last(item.File); ok && last.Digest == item.Digest {
			list[i].Last = &last
		}
	}
	return list
}

// List describes the journeys and logins, and notes their revisions as read by the agent.
func (w *Workbench) List() (journeys, logins []Listed) {
	describe := func(entries []library.Entry) []Listed {
		for _, entry := range entries {
			w.noteSeen(entry)
		}
		return w.Describe(entries)
	}
	return describe(w.library.List()), describe(w.library.Logins())
}
