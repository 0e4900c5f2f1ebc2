package store

import (
	"encoding/json"
	"os"
	"path/filepath"
)

// Project is a folder that the person works in.
type Project struct {
	ID   string `json:"id"`
	Dir  string `json:"dir"`
	Name string `json:"name"`
	// Trusted means that the person lets agents load this folder's own agent settings.
	Trusted bool `json:"trusted"`
}

// Kind says where a thread's agent runs.
type Kind string

// The kinds of thread.
const (
	Chat     Kind = "chat"     // Porthole runs the agent
	Terminal Kind = "terminal" // the agent runs in a terminal or an editor, and joins over MCP
)

// Access says what an agent may do without asking.
type Access string

// The levels of access.
const (
	AccessAsk   Access = "ask"
	AccessEdits Access = "edits"
	AccessFull  Access = "full"
)

// Thread is one conversation, with a browser of its own.
type Thread struct {
	ID        string `json:"id"`
	ProjectID string `json:"projectId"`
	Title     string `json:"title"`
	Kind      Kind   `json:"kind"`
	Access    Access `json:"access"`
	// Folder is where the agent works: the project's folder, or the thread's worktree.
	Folder string `json:"folder"`
	// Branch is set only for a thread with a worktree.
	Branch string `json:"branch"`
	// URL is the address that its browser shows.
	URL   string `json:"url"`
	Agent string `json:"agent"`
	// Session is the agent's own name for the conversation, by which it is resumed.
	Session string `json:"-"`
	// Choices holds the model and mode that the person chose, by the agent's name for each option.
	Choices map[string]string `json:"-"`
	// InTurn is still set at the next start if a turn was cut short.
	InTurn bool `json:"-"`
	// ActiveAt is the time of the last message, in Unix milliseconds.
	ActiveAt int64 `json:"activeAt"`
}

func scanProject(row scanner) (Project, error) {
	var p Project
	err := row.Scan(&p.ID, &p.Dir, &p.Trusted)
	p.Name = filepath.Base(p.Dir)
	return p, notFound("project", err)
}

// AddProject returns the project in dir, adding it if it is new.
func (s *Store) AddProject(dir string) (Project, error) {
	return scanProject(s.db.QueryRow(`INSERT INTO projects (id, dir) VALUES (?, ?)
		ON CONFLICT (dir) DO UPDATE SET dir = dir RETURNING id, dir, trusted`, NewID(), dir))
}

// Project returns one project.
func (s *Store) Project(id string) (Project, error) {
	return scanProject(s.db.QueryRow(`SELECT id, dir, trusted FROM projects WHERE id = ?`, id))
}

// Projects lists the projects in the order they were added.
func (s *Store) Projects() ([]Project, error) {
	return queryAll(s.db, scanProject, `SELECT id, dir, trusted FROM projects ORDER BY rowid`)
}

// TrustProject sets Project.Trusted.
func (s *Store) TrustProject(id string) error {
	_, err := s.db.Exec(`UPDATE projects SET trusted = 1 WHERE id = ?`, id)
	return err
}

// DeleteProject forgets a project. Its folder is left alone.
func (s *Store) DeleteProject(id string) error {
	_, err := s.db.Exec(`DELETE FROM projects WHERE id = ?`, id)
	return err
}

// Threads lists every thread.
func (s *Store) Threads() ([]Thread, error) {
	return queryAll(s.db, func(row scanner) (Thread, error) {
		var t Thread
		var choices []byte
		err := row.Scan(&t.ID, &t.ProjectID, &t.Title, &t.Kind, &t.Access, &t.Folder, &t.Branch, &t.URL,
			&t.Agent, &t.Session, &choices, &t.InTurn, &t.ActiveAt)
		if err != nil {
			return t, err
		}
		err = json.Unmarshal(choices, &t.Choices)
		return t, err
	}, `SELECT id, project_id, title, kind, access, folder, branch, url, agent, session, choices, in_turn, active_at
		FROM threads`)
}

// SaveThread adds or updates a thread.
func (s *Store) SaveThread(t Thread) error {
	choices, err := json.Marshal(t.Choices)
	if err != nil {
		return err
	}
	_, err = s.db.Exec(`INSERT INTO threads
		(id, project_id, title, kind, access, folder, branch, url, agent, session, choices, in_turn, active_at)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)
		ON CONFLICT (id) DO UPDATE SET title = ?3, access = ?5, folder = ?6, branch = ?7, url = ?8, agent = ?9,
			session = ?10, choices = ?11, in_turn = ?12, active_at = ?13`,
		t.ID, t.ProjectID, t.Title, t.Kind, t.Access, t.Folder, t.Branch, t.URL,
		t.Agent, t.Session, string(choices), t.InTurn, t.ActiveAt)
	return err
}

// DeleteThread deletes a thread with its conversation and pictures.
func (s *Store) DeleteThread(id string) error {
	var deleted string
	if err := s.db.QueryRow(`DELETE FROM threads WHERE id = ? RETURNING id`, id).Scan(&deleted); err != nil {
		return notFound("thread", err)
	}
	return os.RemoveAll(filepath.Join(s.PictureDir(), deleted))
}
