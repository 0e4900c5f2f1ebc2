// Package secrets keeps a project's passwords out of its files: in the system keyring, or in the environment.
package secrets

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"
)

// EnvPrefix starts the name of every variable that holds a secret.
const EnvPrefix = "PORTHOLE_SECRET_"

// MissingError reports a secret that is set nowhere.
type MissingError struct {
	Name string
	// Keyring is why the keyring could not be asked, if it could not.
	Keyring error
}

func (e *MissingError) Error() string {
	const agents = "Codex and Gemini CLI pass that variable to `porthole mcp` only if their settings for the server name it"
	if e.Keyring != nil {
		return fmt.Sprintf("the secret %s is not set: set %s%[1]s (%[3]v). %s", e.Name, EnvPrefix, e.Keyring, agents)
	}
	return fmt.Sprintf("the secret %s is not set: run `porthole journey secret %[1]s`, or set %s%[1]s. %[3]s", e.Name, EnvPrefix, agents)
}

// A Store holds one project's secrets. The environment comes first, then the keyring.
type Store struct {
	keyring keyringOf

	mu sync.Mutex
	// unstored holds what the keyring would not take, until the program ends.
	unstored map[string]string
}

// Open returns the store of the project in dir. A git worktree shares its main checkout's.
func Open(dir string) *Store {
	return &Store{keyring: keyringOf{project: ProjectKey(dir)}, unstored: map[string]string{}}
}

var validName = regexp.MustCompile(`^\w+$`)

// Get returns a secret, or a *MissingError.
func (s *Store) Get(ctx context.Context, name string) (string, error) {
	// CI systems set a variable to "" when its secret is missing, so an empty one counts as unset.
	for _, variable := range []string{name, strings.ToUpper(name)} {
		if value := os.Getenv(EnvPrefix + variable); value != "" {
			return value, nil
		}
	}
	value, found, err := s.load(ctx, name)
	if !found {
		return "", &MissingError{Name: name, Keyring: err}
	}
	return value, nil
}

// Set stores a secret. On a *KeyringError the secret is still usable until the program ends.
func (s *Store) Set(ctx context.Context, name, value string) error {
	switch {
	case !validName.MatchString(name):
		return fmt.Errorf("%q cannot name a secret; use letters, digits and _", name)
	case value == "":
		return errors.New("a secret cannot be empty")
	}
	return s.store(ctx, name, value)
}

// Delete forgets a secret.
func (s *Store) Delete(ctx context.Context, name string) error {
	s.mu.Lock()
	delete(s.unstored, name)
	s.mu.Unlock()
	return s.keyring.delete(ctx, name)
}

// A signed-in state is kept under a key that no {{secret.NAME}} can spell.
func stateKey(login string) string { return "login:" + login }

// State returns the signed-in state that the person saved for a login.
func (s *Store) State(ctx context.Context, login string) (state string, found bool, err error) {
	return s.load(ctx, stateKey(login))
}

// SetState stores a login's signed-in state, as Set does a secret.
func (s *Store) SetState(ctx context.Context, login, state string) error {
	return s.store(ctx, stateKey(login), state)
}

// DeleteState forgets a login's signed-in state.
func (s *Store) DeleteState(ctx context.Context, login string) error {
	return s.Delete(ctx, stateKey(login))
}

func (s *Store) load(ctx context.Context, key string) (string, bool, error) {
	s.mu.Lock()
	value, found := s.unstored[key]
	s.mu.Unlock()
	if found {
		return value, true, nil
	}
	return s.keyring.get(ctx, key)
}

func (s *Store) store(ctx context.Context, key, value string) error {
	err := s.keyring.set(ctx, key, value)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil {
		s.unstored[key] = value
	} else {
		delete(s.unstored, key)
	}
	return err
}

// Numbered names the nth secret of a kind, from 1: PASSWORD, PASSWORD_2.
func Numbered(base string, n int) string {
	if n == 1 {
		return base
	}
	return fmt.Sprintf("%s_%d", base, n)
}
