package project

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// Trust remembers which commands the person has seen and trusted, for each project. A command that differs in any
// way from a trusted one is not trusted.
type Trust struct{ dir string }

// NewTrust keeps its records under Porthole's data folder, a file for each, so that processes share them without a lock.
func NewTrust(dataDir string) Trust { return Trust{filepath.Join(dataDir, "trusted")} }

// Untrusted returns those of the commands that the person has not trusted for the project in projectDir.
func (t Trust) Untrusted(projectDir string, commands []Command) []Command {
	return slices.DeleteFunc(slices.Clone(commands), func(c Command) bool {
		_, err := os.Stat(t.record(projectDir, c))
		return err == nil
	})
}

// Grant records that the person trusts the commands.
func (t Trust) Grant(projectDir string, commands []Command) error {
	if err := os.MkdirAll(t.dir, 0o700); err != nil {
		return err
	}
	for _, c := range commands {
		if err := os.WriteFile(t.record(projectDir, c), []byte(projectDir+"\n"), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (t Trust) record(projectDir string, c Command) string {
	identity, _ := json.Marshal([]any{RealPath(projectDir), c})
	return filepath.Join(t.dir, fmt.Sprintf("%x", sha256.Sum256(identity)))
}
