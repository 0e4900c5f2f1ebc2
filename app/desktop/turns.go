package desktop

import (
	"context"

	"porthole/app/events"
	"porthole/app/project"
	"porthole/app/project/samedata"
	"porthole/app/settings"
	"porthole/app/workspace"
)

// replaySwitched carries the project whose [TurnSetup] the person has changed.
var replaySwitched = events.NewTopic[string]("turns.switched")

// TurnsAPI is what happens after each turn, and to the project's data meanwhile.
type TurnsAPI struct{ *shell }

func init() { expose(func(s *shell) any { return &TurnsAPI{s} }) }

// TurnSetup is what would run after a thread's next turn.
type TurnSetup struct {
	Enabled     bool     `json:"enabled"`
	FixAttempts int      `json:"fixAttempts"`
	Checks      []string `json:"checks"`
	// Data names what is put back after a replay, if anything is.
	Data string `json:"data"`
	// FoundSQLite is a file that could be put back, if nothing is.
	FoundSQLite string `json:"foundSqlite"`
}

// Setup describes that. A mistake in the project's settings is shown with its servers.
func (t *TurnsAPI) Setup(w *workspace.Thread) TurnSetup {
	config, _ := project.Load(w.Dir)
	setup := TurnSetup{w.ReplaysAfterTurns(), t.app.Settings.Get().FixAttempts, config.Checks, config.Data.SQLite, ""}
	if config.Data.Restore != "" {
		setup.Data = "the database"
	}
	if setup.Data == "" {
		setup.FoundSQLite = project.FindSQLite(w.Dir)
	}
	return setup
}

// SetSQLite has a file of a thread's project put back after each replay.
func (t *TurnsAPI) SetSQLite(w *workspace.Thread, file string) error {
	defer replaySwitched.Publish(t.app.Bus, w.ProjectID)
	return project.SetSQLite(w.Dir, file)
}

// SetEnabled switches "Replay after each turn" for a thread's project.
func (t *TurnsAPI) SetEnabled(w *workspace.Thread, on bool) error {
	defer replaySwitched.Publish(t.app.Bus, w.ProjectID)
	return w.SetReplaysAfterTurns(on)
}

// Fixes is how often a failure goes back to the agent, and the most that can be chosen.
type Fixes struct {
	Attempts int `json:"attempts"`
	Most     int `json:"most"`
}

// Fixes returns that setting, which holds for every project.
func (t *TurnsAPI) Fixes() Fixes {
	return Fixes{t.app.Settings.Get().FixAttempts, settings.MaxFixAttempts}
}

// SetFixes changes it.
func (t *TurnsAPI) SetFixes(attempts int) error {
	return t.app.Settings.Update(func(s *settings.Settings) { s.FixAttempts = attempts })
}

// Rounds lists the snapshots of every project.
func (t *TurnsAPI) Rounds() []samedata.Round { return t.app.Shared.Data.Rounds() }

// UndoRestore brings back the data that a restore displaced.
func (t *TurnsAPI) UndoRestore(ctx context.Context, w *workspace.Thread, roundID string) error {
	return w.UndoRestore(ctx, roundID)
}

// RestoreSnapshot finishes a round that was cut short. The dialog that calls it shows the commands.
func (t *TurnsAPI) RestoreSnapshot(ctx context.Context, roundID string) error {
	t.app.LoginPath()
	return t.app.Shared.Data.Recover(ctx, roundID, samedata.Trusted)
}

// DismissSnapshot keeps the data as a round that was cut short left it.
func (t *TurnsAPI) DismissSnapshot(roundID string) error { return t.app.Shared.Data.Dismiss(roundID) }
