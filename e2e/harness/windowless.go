package harness

import "testing"

// WindowlessEnv is the whole environment for a command with no display, which keeps all its files in home.
func WindowlessEnv(t testing.TB, home string) []string {
	return append(cleanEnv(t, home), "PORTHOLE_HOME="+home)
}
