package secrets

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/zalando/go-keyring"
)

func TestWithoutAKeyringTheEnvironmentServes(t *testing.T) {
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "")
	t.Setenv("XDG_RUNTIME_DIR", t.TempDir())
	t.Setenv("PORTHOLE_SECRET_PIN", "1234")
	t.Setenv("PORTHOLE_SECRET_BLANK", "")
	store := Open(t.TempDir())
	if value, err := store.Get(t.Context(), "pin"); value != "1234" || err != nil {
		t.Errorf("got %q, %v", value, err)
	}
	if _, err := store.Get(t.Context(), "BLANK"); err == nil || !strings.Contains(err.Error(), "set PORTHOLE_SECRET_BLANK") {
		t.Errorf("an empty variable counted: %v", err)
	}
	if _, unstored := errors.AsType[*KeyringError](store.Set(t.Context(), "NEW", "x")); !unstored {
		t.Error("Set claims to have stored the secret")
	}
	if value, _ := store.Get(t.Context(), "NEW"); value != "x" {
		t.Errorf("the unstored secret is %q", value)
	}
}

func TestAWorktreeSharesItsProjectsSecretsAndOthersDoNot(t *testing.T) {
	keyring.MockInit()
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+filepath.Join(t.TempDir(), "unused"))
	project, worktree := t.TempDir(), filepath.Join(t.TempDir(), "branch")
	for _, args := range []string{"init", "-c user.name=t -c user.email=t@example.test commit --allow-empty -m x", "worktree add " + worktree} {
		if out, err := exec.Command("git", append([]string{"-C", project}, strings.Fields(args)...)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %s", args, out)
		}
	}
	if err := Open(project).Set(t.Context(), "KEPT", "x"); err != nil {
		t.Fatal(err)
	}
	if value, err := Open(worktree).Get(t.Context(), "KEPT"); value != "x" {
		t.Errorf("in the worktree: %v", err)
	}
	if _, err := Open(t.TempDir()).Get(t.Context(), "KEPT"); err == nil {
		t.Error("another project can read it")
	}
}

func TestCode(t *testing.T) {
	const key = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ" // the key and time of the first example in RFC 6238
	for seed, want := range map[string]string{
		key: "287082",
		"gezd gnbv gy3t qojq gezd gnbv gy3t qojq": "287082",
		"otpauth://totp/a?digits=8&secret=" + key: "94287082",
		"not base32!": "",
		"":            "",
	} {
		if got, err := Code(seed, time.Unix(59, 0)); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", seed, got, err)
		}
	}
}
