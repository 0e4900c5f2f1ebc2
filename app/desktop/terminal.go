package desktop

import (
	"cmp"
	"encoding/base64"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"porthole/app/project/devserver"
	"porthole/app/store"
	"porthole/app/threads"
	"porthole/app/workspace"
	"porthole/internal/process"
	"porthole/internal/text"
)

// gathering is how long output waits for more.
const gathering = 8 * time.Millisecond

// TerminalAPI is the person's shell in a thread's folder. No agent can reach it.
type TerminalAPI struct {
	*shell
	following sync.Once
	running   sync.Map // thread id → *process.Terminal
}

func init() { expose(func(s *shell) any { return &TerminalAPI{shell: s} }) }

// Start starts a shell, in place of any that the thread has.
func (t *TerminalAPI) Start(threadID string, columns, rows uint16) error {
	thread, err := t.app.Threads.Get(threadID)
	if err != nil {
		return err
	}
	t.following.Do(func() { t.app.Threads.OnDelete(func(gone threads.Thread) { t.stop(gone.ID) }) })
	t.app.LoginPath()
	cmd := exec.Command(cmp.Or(os.Getenv("SHELL"), "/bin/sh"))
	cmd.Dir = thread.Folder
	cmd.Env = append(cmd.Environ(), "TERM=xterm-256color", "COLORTERM=truecolor")
	started, err := process.StartInTerminal(cmd, columns, rows)
	if err != nil {
		return err
	}
	if earlier, found := t.running.Swap(threadID, started); found {
		earlier.(*process.Terminal).Stop()
	}
	return nil
}

func (t *TerminalAPI) stop(threadID string) {
	if terminal, found := t.running.LoadAndDelete(threadID); found {
		terminal.(*process.Terminal).Stop()
	}
}

func (t *TerminalAPI) find(threadID string) (*process.Terminal, error) {
	if terminal, found := t.running.Load(threadID); found {
		return terminal.(*process.Terminal), nil
	}
	return nil, errors.New("The shell has ended.")
}

// Read waits for output and returns it in base64, or "" once the shell has ended. Since the UI asks for each piece
// when it has drawn the last, a program that prints without end is slowed down, and the window is not.
func (t *TerminalAPI) Read(threadID string) string {
	terminal, err := t.find(threadID)
	if err != nil {
		return ""
	}
	output := make([]byte, 256<<10)
	_ = terminal.SetReadDeadline(time.Time{})
	n, _ := terminal.Read(output)
	// The system hands over 4 KB at most, and a call for each would crawl.
	if n > 0 && terminal.SetReadDeadline(time.Now().Add(gathering)) == nil {
		more, _ := io.ReadFull(terminal, output[n:])
		n += more
	}
	if n == 0 && t.running.CompareAndDelete(threadID, terminal) {
		terminal.Stop()
	}
	return base64.StdEncoding.EncodeToString(output[:n])
}

// Write types.
func (t *TerminalAPI) Write(threadID, keys string) error {
	terminal, err := t.find(threadID)
	if err == nil {
		_, err = terminal.WriteString(keys)
	}
	return err
}

// Resize gives the terminal a size, in characters.
func (t *TerminalAPI) Resize(threadID string, columns, rows uint16) error {
	terminal, err := t.find(threadID)
	if err != nil {
		return err
	}
	return terminal.Resize(columns, rows)
}

// Attach adds what the person has selected to their message.
func (t *TerminalAPI) Attach(w *workspace.Thread, selection string) error {
	selection = text.ClipMiddle(w.Redact(devserver.Redact(strings.TrimRight(selection, " \n"))), 64<<10)
	return t.app.Threads.Attach(w.ID, store.Attachment{
		Kind: "terminal", Label: "Terminal", Detail: text.Plural(strings.Count(selection, "\n")+1, "line"), Text: selection,
	})
}
