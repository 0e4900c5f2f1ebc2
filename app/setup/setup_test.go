package setup

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	pt "porthole/app/project/projecttest"
)

type person struct {
	t *testing.T
	Options
}

func newPerson(t *testing.T, files pt.Files) person {
	t.Parallel()
	return person{t, Options{ConfigDir: t.TempDir(), Home: pt.New(t, files), Getenv: func(string) string { return "" }, Command: "porthole"}}
}

func (p person) run(remove bool, agents ...string) *Plan {
	p.t.Helper()
	p.Remove, p.Agents = remove, agents
	before := p.files()
	plan, err := New(p.Options)
	pt.Must(p.t, err)
	p.expect(before)
	pt.Must(p.t, plan.Apply(p.t.Context()))
	if left, _ := os.ReadDir(p.ConfigDir); !Done(p.ConfigDir) && len(left) > 0 {
		p.t.Errorf("%s is left behind", left[0].Name())
	}
	return plan
}

// files has the folders too.
func (p person) files() pt.Files {
	files := pt.Files{}
	pt.Must(p.t, fs.WalkDir(os.DirFS(p.Home), ".", func(name string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(filepath.Join(p.Home, name))
		files[name] = string(data)
		return err
	}))
	return files
}

func (p person) expect(want pt.Files) {
	p.t.Helper()
	if got := p.files(); !maps.Equal(got, want) {
		p.t.Fatalf("the files are\n%q\nand should be\n%q", got, want)
	}
}

func (p person) edit(name, old, replacement string) {
	p.t.Helper()
	content := p.files()[name]
	if !strings.Contains(content, old) {
		p.t.Fatalf("%s lacks %q:\n%s", name, old, content)
	}
	pt.Write(p.t, p.Home, pt.Files{name: strings.Replace(content, old, replacement, 1)})
}

const claudeSettings, codexConfig = ".claude/settings.json", ".codex/config.toml"

func TestSettingsAsPeopleSaveThemComeBackByteForByte(t *testing.T) {
	const theirs = `{"hooks": [{"type": "command", "command": "say done"}]}`
	for name, samples := range map[string][]string{
		claudeSettings: {
			"{}", `{"model":"opus"}`, "{\n\t\"model\": \"opus\" // best\n}\n", "\ufeff{\r\n  \"a\": 1,\r\n  /* end */\r\n}",
			"// mine\n{\n    \"hooks\": {}\n}\n", "{\n  // none yet\n}", "{ /* none */ }", `{"hooks": {"Stop": []},}`,
			"{\n  \"hooks\": {\n    \"Stop\": [\n      " + theirs + " // mine\n    ],\r\n    \"PreToolUse\": [" + theirs + "]\n  }\n}\n",
		},
		codexConfig: {
			"", "model = 'o3'", "# mine\nmodel = 'o3'\n\n\n", "\ufeff[mcp_servers.db]\r\ncommand = 'db' # local\r\n# end\r\n",
			"mcp_servers.db.command = 'db'\nnotes = '''\n[mcp_servers.porthole]\n'''\n",
		},
		".config/opencode/opencode.jsonc": {"{\n  \"mcp\": {\n    \"db\": {\"type\": \"local\"}, // mine\n  },\n}\n"},
		".cursor/hooks.json":              {`{"version": 1, "hooks": {"stop": [{"command": "./audit.sh"}]}}`},
		".gemini/settings.json":           {`{"mcpServers": {"db": {"command": "db"}}}`},
	} {
		for _, sample := range samples {
			t.Run(filepath.Base(name), func(t *testing.T) {
				p := newPerson(t, pt.Files{name: sample})
				before := p.files()
				pt.Must(t, p.run(false).Faults())
				after := p.files()
				if !strings.Contains(after[name], "porthole") || json.Valid([]byte(sample)) && !json.Valid([]byte(after[name])) || !Done(p.ConfigDir) {
					t.Fatalf("it became:\n%s", after[name])
				}
				if !p.run(false).Empty() {
					t.Error("a second run has something to do")
				}
				p.expect(after)
				pt.Must(t, p.run(true).Faults())
				if p.expect(before); Done(p.ConfigDir) {
					t.Error("it still counts as set up")
				}
			})
		}
	}
}

func TestOnlyInstalledAgentsAreSetUpAndNothingIsLeftBehind(t *testing.T) {
	p := newPerson(t, pt.Files{"bin/opencode": "", "bin/codex": ""})
	pt.Must(t, os.Chmod(filepath.Join(p.Home, "bin/opencode"), 0o755))
	p.Getenv = func(name string) string { return map[string]string{"PATH": filepath.Join(p.Home, "bin")}[name] }
	before := p.files()
	if plan := p.run(false); len(plan.Changes) != 2 || !strings.Contains(p.files()[".config/opencode/plugins/porthole.js"], "session.idle") {
		t.Fatalf("the files are %q", p.files())
	}
	pt.Must(t, p.run(false, "claude", "codex", "gemini", "cursor", "vscode").Faults())
	if p.run(true, "codex"); !Done(p.ConfigDir) || p.files()[codexConfig] != "" || p.files()[claudeSettings] == "" {
		t.Fatalf("without Codex, the files are %q", p.files())
	}
	p.run(true)
	p.expect(before)
}

func TestWhatThePersonWroteIsNeverRemoved(t *testing.T) {
	const pasted = `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "/opt/porthole turn end --project web"}]}]}}`
	p := newPerson(t, pt.Files{claudeSettings: pasted, codexConfig: "model = 'o3'\n", ".claude.json": `{"mcpServers": {"porthole": {"command": "mine"}}}`})
	p.run(false)
	if got := p.files()[claudeSettings]; strings.Count(got, "turn end") != 1 || !strings.Contains(got, "turn start") {
		t.Fatalf("the hooks are %s", got)
	}
	p.edit(claudeSettings, `turn start"}`, `turn start"}, {"command": "date"}`)
	p.edit(codexConfig, "\n]\n", "\n]\n\n[mcp_servers.porthole.tools.browser_open]\napproval_mode = 'approve'\n\n# mine\n[tui]\n")
	pt.Must(t, p.run(true).Faults())
	got := p.files()
	if !sameWords(got[claudeSettings], pasted[:len(pasted)-2]+`, "UserPromptSubmit": [{"hooks": [{"command": "date"}]}]}}`) ||
		got[codexConfig] != "model = 'o3'\n\n# mine\n[tui]\n" || !strings.Contains(got[".claude.json"], "mine") {
		t.Errorf("what is left is %q", got)
	}
}

func TestAMovedPortholeReplacesWhatWasNotEdited(t *testing.T) {
	p := newPerson(t, pt.Files{claudeSettings: "{}", codexConfig: ""})
	p.Command = `/old "one"/porthole`
	p.run(false, "claude", "codex", "opencode")
	p.edit(".claude.json", `"mcp"`, `"mcp", "--headless"`)
	p.Command = "/new/porthole"
	pt.Must(t, p.run(false).Faults())
	for name, content := range p.files() {
		if edited := name == ".claude.json"; content != "" && (strings.Contains(content, "/old") != edited || strings.Contains(content, "/new") == edited) {
			t.Errorf("%s is %s", name, content)
		}
	}
	if p.run(true); p.files()[claudeSettings] != "{}" {
		t.Errorf("what is left is %q", p.files())
	}
}

func TestABrokenFileIsNamedAndLeftAlone(t *testing.T) {
	broken := pt.Files{
		claudeSettings: "{\n\"a\": 1\n\"b\": 2}", ".gemini/settings.json": `{"hooks": []}`, ".cursor/mcp.json": "{\x00}\x00",
		codexConfig: "mcp_servers = {db = {command = 'db'}}\n", ".config/opencode/opencode.json": "{}",
	}
	p := newPerson(t, broken)
	pt.Must(t, os.Chmod(filepath.Join(p.Home, ".config/opencode/opencode.json"), 0o444))
	faults := p.run(false).Faults().Error()
	for name, content := range broken {
		if !strings.Contains(faults, name) || p.files()[name] != content {
			t.Errorf("%s is now %q, and the faults are %s", name, p.files()[name], faults)
		}
	}
	if !strings.Contains(faults, "settings.json:3") || p.files()[".codex/hooks.json"] == "" {
		t.Errorf("the faults are %s, and the files %q", faults, p.files())
	}
}

func TestLinksAndModesStay(t *testing.T) {
	p := newPerson(t, pt.Files{"dotfiles/claude.json": "{}", "dotfiles/codex.toml": "", ".claude/keep": "", ".codex/keep": ""})
	in := func(name string) string { return filepath.Join(p.Home, name) }
	pt.Must(t, os.Chmod(in("dotfiles/claude.json"), 0o664))
	pt.Must(t, os.Symlink("../dotfiles/claude.json", in(claudeSettings)))
	pt.Must(t, os.Link(in("dotfiles/codex.toml"), in(codexConfig)))
	pt.Must(t, p.run(false).Faults())
	info, err := os.Stat(in("dotfiles/claude.json"))
	pt.Must(t, err)
	if got := p.files(); info.Mode() != 0o664 || !strings.Contains(got["dotfiles/claude.json"], "turn end") || got["dotfiles/codex.toml"] == "" {
		t.Errorf("the mode is %v, and the files are %q", info.Mode(), got)
	}
}
