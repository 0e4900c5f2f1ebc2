package threads

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/coder/acp-go-sdk"

	"porthole/app/project"
	"porthole/app/store"
	"porthole/app/threads/agent"
)

var permissionTitles = map[string]string{
	"read": "read a file", "edit": "edit a file", "delete": "delete a file", "move": "move a file",
	"search": "search", "execute": "run a command", "fetch": "fetch from the web", "switch_mode": "change its mode",
}

// acceptEdits is the option that changes the thread's access, in place of an agent's own "always" for edits.
const acceptEdits = "porthole-accept-edits"

// Permit answers an agent's request from the thread's access setting, or else asks the person.
func (t *transcript) Permit(ctx context.Context, call agent.ToolCall, options []acp.PermissionOption) acp.PermissionOptionId {
	if !call.Subagent {
		t.UsedTool(call)
	}
	ctx, withdraw, err := t.whileAgentWorks(ctx)
	if err != nil {
		return ""
	}
	defer withdraw()
	thread, err := t.service.Get(t.threadID)
	if err != nil {
		return ""
	}

	// Never "always": the agent would remember that after the access setting has changed.
	once := optionOfKind(options, acp.PermissionOptionKindAllowOnce)
	if once != "" && allowedUnasked(thread, call) {
		return once
	}
	question := permissionQuestion(call)
	question.Options = buttonsFor(thread, call, options)
	answer, _ := t.service.Ask(ctx, t.threadID, question)
	if answer.Option == acceptEdits {
		t.service.report(t.service.SetAccess(t.threadID, store.AccessEdits))
		return once
	}
	return acp.PermissionOptionId(answer.Option)
}

// whileAgentWorks returns a context for a question, which ends with the agent's part of the turn. It fails if the turn
// has been stopped.
func (t *transcript) whileAgentWorks(ctx context.Context) (context.Context, context.CancelFunc, error) {
	var turnOver <-chan struct{}
	err := t.service.with(t.threadID, func(l *liveThread) error {
		if l.turn == nil || l.turn.agentIsDone() {
			return nil // an agent may go on working in the background
		}
		turnOver = l.turn.AgentDone
		return l.turn.ctx.Err()
	})
	if err != nil {
		return nil, nil, err
	}
	ctx, withdraw := context.WithCancel(ctx)
	go func() {
		select {
		case <-turnOver:
			withdraw()
		case <-ctx.Done():
		}
	}()
	return ctx, withdraw, nil
}

func optionOfKind(options []acp.PermissionOption, kind acp.PermissionOptionKind) acp.PermissionOptionId {
	if i := slices.IndexFunc(options, func(o acp.PermissionOption) bool { return o.Kind == kind }); i >= 0 {
		return options[i].OptionId
	}
	return ""
}

// buttonsFor words a plain yes and no alike for every agent. It leaves out an agent's offers to stop asking about
// edits, or about everything once a plan is approved, since the access setting decides that.
func buttonsFor(thread Thread, call agent.ToolCall, options []acp.PermissionOption) []Option {
	once := optionOfKind(options, acp.PermissionOptionKindAllowOnce)
	var refusals, lasting, single []Option
	for _, option := range options {
		button := Option{ID: string(option.OptionId), Label: option.Name}
		switch option.Kind {
		case acp.PermissionOptionKindAllowOnce:
			single = append(single, button)
		case acp.PermissionOptionKindAllowAlways:
			if once == "" || call.Kind != "edit" && call.Kind != "switch_mode" {
				lasting = append(lasting, button)
			}
		default:
			refusals = append(refusals, button)
		}
	}
	if len(refusals) == 1 && len(single) == 1 && call.Kind != "switch_mode" {
		refusals[0].Label, single[0].Label = "Don't allow", "Allow once"
	}
	if thread.Access = store.AccessEdits; once != "" && allowedUnasked(thread, call) {
		lasting = append(lasting, Option{ID: acceptEdits, Label: "Accept edits"})
	}
	if len(single) > 0 {
		single[len(single)-1].Primary = true
	}
	return slices.Concat(refusals, lasting, single)
}

func allowedUnasked(thread Thread, call agent.ToolCall) bool {
	switch {
	case call.Gateway:
		return true // the gateway asks for itself
	case call.Kind == "switch_mode":
		return false // this is the person approving a plan
	case call.Planning && call.Kind == "edit":
		return false
	case thread.Access == store.AccessFull:
		return true
	case thread.Access == store.AccessEdits && slices.Contains([]string{"read", "search", "edit", "delete", "move"}, call.Kind):
		return len(call.Paths) > 0 && !slices.ContainsFunc(call.Paths, func(path string) bool { return !isSourceFile(thread.Folder, path) })
	}
	return false
}

// isSourceFile leaves out .git, where an edit can make git run a command.
func isSourceFile(folder, path string) bool {
	path = project.RealPath(path)
	return project.Contains(folder, path) && !slices.Contains(strings.Split(path, string(filepath.Separator)), ".git")
}

func permissionQuestion(call agent.ToolCall) Question {
	who := "The agent"
	if call.Subagent {
		who = "A subagent"
	}
	question := Question{Title: who + " wants to " + cmp.Or(permissionTitles[call.Kind], "use a tool"), Detail: call.Title}
	switch {
	case call.Command != "":
		question.Code = call.Command
	case len(call.Diffs) > 0:
		question.Diffs, question.Detail = call.Diffs, ""
	case call.Output != "":
		question.Code = call.Output
	case call.Input != "{}" && call.Input != "null":
		question.Code = call.Input
	}
	if strings.Trim(question.Detail, "`") == question.Code {
		question.Detail = ""
	}
	return question
}
