package threads

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/coder/acp-go-sdk"

	"porthole/app/agent"
	"porthole/app/project"
	"porthole/app/store"
)

var permissionTitles = map[string]string{
	"read": "read a file", "edit": "edit a file", "delete": "delete a file", "move": "move a file",
	"search": "search", "execute": "run a command", "fetch": "fetch from the web", "switch_mode": "change its mode",
}

// The order of a question's buttons.
var optionOrder = []acp.PermissionOptionKind{
	acp.PermissionOptionKindRejectAlways, acp.PermissionOptionKindRejectOnce,
	acp.PermissionOptionKindAllowAlways, acp.PermissionOptionKindAllowOnce,
}

// Permit answers an agent's request from the thread's access setting, or else asks the person.
func (t *transcript) Permit(ctx context.Context, call agent.ToolCall, options []acp.PermissionOption) acp.PermissionOptionId {
	t.UsedTool(call)
	var thread Thread
	err := t.service.with(t.threadID, func(l *liveThread) error {
		thread = l.view()
		if l.turn != nil && !l.turn.agentIsDone() {
			return l.turn.ctx.Err()
		}
		return nil
	})
	if err != nil {
		return ""
	}
	// Never "always": the agent would remember that after the access setting has changed.
	once := slices.IndexFunc(options, func(o acp.PermissionOption) bool { return o.Kind == acp.PermissionOptionKindAllowOnce })
	if once >= 0 && allowedUnasked(thread, call) {
		return options[once].OptionId
	}
	answer, _ := t.service.Ask(ctx, t.threadID, permissionQuestion(call, options))
	return acp.PermissionOptionId(answer.Option)
}

func allowedUnasked(thread Thread, call agent.ToolCall) bool {
	switch {
	case call.Gateway:
		return true // the gateway asks for itself
	case call.Kind == "switch_mode":
		return false // this is the person approving a plan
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

func permissionQuestion(call agent.ToolCall, options []acp.PermissionOption) Question {
	question := Question{Title: "The agent wants to " + cmp.Or(permissionTitles[call.Kind], "use a tool"), Detail: call.Title}
	switch {
	case call.Command != "":
		question.Code = call.Command
	case len(call.Diffs) > 0:
		question.Diffs = call.Diffs
	case call.Output != "":
		question.Code = call.Output
	case call.Input != "{}" && call.Input != "null":
		question.Code = call.Input
	}
	if strings.Trim(question.Detail, "`") == question.Code {
		question.Detail = ""
	}
	options = slices.Clone(options)
	slices.SortStableFunc(options, func(a, b acp.PermissionOption) int {
		return cmp.Compare(slices.Index(optionOrder, a.Kind), slices.Index(optionOrder, b.Kind))
	})
	for i, option := range options {
		primary := i == len(options)-1 && option.Kind == acp.PermissionOptionKindAllowOnce
		question.Options = append(question.Options, Option{ID: string(option.OptionId), Label: option.Name, Primary: primary})
	}
	return question
}
