package workspace

import (
	"crypto/rand"

	"porthole/journeys/library"
)

// A RememberedFlow is one line of the list of flows.
type RememberedFlow struct {
	ID    string   `json:"id"`
	Name  string   `json:"name"`
	Steps []string `json:"steps"`
}

// Flows lists what has been done in the project's app, the newest first.
func (t *Thread) Flows() (list []RememberedFlow) {
	flows, damage := t.host.Flows(t.Dir).Flows()
	if damage != nil {
		t.threads.Notice(t.ID, damage.Error())
	}
	for _, flow := range flows {
		listed := RememberedFlow{ID: flow.ID, Name: flow.Name}
		for _, step := range flow.Steps {
			listed.Steps = append(listed.Steps, step.Do.String())
		}
		list = append(list, listed)
	}
	return list
}

// ForgetFlow takes a flow off the list for good.
func (t *Thread) ForgetFlow(id string) error {
	defer t.checkout.verifyChanged()
	// A browser's next step would otherwise bring the flow back, one step longer.
	for _, other := range t.shared.options.Open() {
		if other.ProjectID == t.ProjectID {
			other.Journeys.RestartTrail(func() {
				other.flows.writing.Wait()
				other.flows.session = rand.Text()
			})
		}
	}
	return t.host.Flows(t.Dir).Forget(id)
}

// SaveFlow makes a flow a journey that ends with a check for some text, and returns its file.
func (t *Thread) SaveFlow(id, name, expect string) (string, error) {
	flow, err := t.host.Flows(t.Dir).Find(id)
	if err != nil {
		return "", err
	}
	defer t.checkout.journeysChanged()
	entry, err := t.Journeys.Library().Write(library.FileFor(library.JourneysDir, name), flow.Journey(name, expect), "")
	return entry.File, err
}
