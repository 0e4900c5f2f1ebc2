package desktop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"

	"porthole/app/settings"
	"porthole/app/threads/agent"
)

// AgentsAPI is the choice of agent, model and mode.
type AgentsAPI struct{ *shell }

func init() { expose(func(s *shell) any { return &AgentsAPI{s} }) }

// List lists the agents, installed or not.
func (a *AgentsAPI) List() []agent.Program { return a.app.Agents() }

// Use changes a thread's agent.
func (a *AgentsAPI) Use(threadID, agentID string) error {
	return a.app.Threads.SetAgent(threadID, agentID)
}

// Prepare starts a thread's agent.
func (a *AgentsAPI) Prepare(ctx context.Context, threadID string) error {
	return a.app.Threads.Prepare(ctx, threadID)
}

// Controls returns the commands and settings of a thread's agent.
func (a *AgentsAPI) Controls(threadID string) (agent.Controls, error) {
	return a.app.Threads.Controls(threadID)
}

// Choose changes one of the agent's settings.
func (a *AgentsAPI) Choose(ctx context.Context, threadID, settingID, value string) error {
	return a.app.Threads.Choose(ctx, threadID, settingID, value)
}

// Add adds an ACP program. The command line is split as a shell would, but no shell runs it.
func (a *AgentsAPI) Add(name, commandLine string) error {
	parser := shellwords.NewParser()
	words, err := parser.Parse(commandLine)
	switch {
	case err != nil:
		return fmt.Errorf("Cannot read the command: check its quotes (%w).", err)
	case parser.Position >= 0:
		return errors.New("The command must be one program with its arguments. Put pipes and redirections in a script.")
	case len(words) == 0:
		return errors.New("An agent needs a command.")
	}
	return a.app.Settings.Update(func(s *settings.Settings) {
		s.Agents = append(s.Agents, settings.Agent{Name: strings.TrimSpace(name), Command: words[0], Args: words[1:]})
	})
}

// Remove removes a program that the person added.
func (a *AgentsAPI) Remove(name string) error {
	return a.app.Settings.Update(func(s *settings.Settings) {
		s.Agents = slices.DeleteFunc(s.Agents, func(each settings.Agent) bool { return each.Name == name })
	})
}
