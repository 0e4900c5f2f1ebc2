package desktop

import (
	"context"
	"strings"

	"porthole/app/editor"
	"porthole/app/project"
	"porthole/app/settings"
)

// EditorAPI is the person's own editor.
type EditorAPI struct{ *shell }

func init() { expose(func(s *shell) any { return &EditorAPI{s} }) }

// Open shows a place of a thread's folder, such as "src/Cart.tsx:12:5".
func (e *EditorAPI) Open(ctx context.Context, threadID, place string) error {
	thread, err := e.app.Threads.Get(threadID)
	if err == nil && place == project.ConfigFile {
		err = project.CreateConfig(thread.Folder)
	}
	if err != nil {
		return err
	}
	e.app.LoginPath()
	return editor.Open(ctx, e.app.Settings.Get().Editor, thread.Folder, place)
}

// EditorChoice is the command that the person has set, and the one that is used without it.
type EditorChoice struct {
	Command string `json:"command"`
	Found   string `json:"found"`
}

// Choice returns that.
func (e *EditorAPI) Choice() EditorChoice {
	e.app.LoginPath()
	return EditorChoice{e.app.Settings.Get().Editor, editor.Found()}
}

// Choose sets the command. "" leaves it to Porthole.
func (e *EditorAPI) Choose(command string) error {
	if command = strings.TrimSpace(command); command != "" {
		if err := editor.Validate(command); err != nil {
			return err
		}
	}
	return e.app.Settings.Update(func(s *settings.Settings) { s.Editor = command })
}
