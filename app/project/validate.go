package project

import (
	"cmp"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"porthole/internal/jsonc"
)

var (
	variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	notInNames   = regexp.MustCompile(`[^A-Z0-9]+`)
)

// PortVariable names the environment variable in which the project's servers find this one's port.
func (s Server) PortVariable() string {
	return "PORT_" + notInNames.ReplaceAllString(strings.ToUpper(s.Name), "_")
}

func fault(at *jsonc.Value, format string, args ...any) error {
	return jsonc.Errorf(ConfigFile, at.Line, format, args...)
}

// validate checks c, which was decoded from root, and brings its names, paths and addresses into one form.
func (c *Config) validate(root *jsonc.Value) error {
	names := map[string]bool{}
	for i, at := range root.Get("servers").List() {
		server := &c.Servers[i]
		server.Name = cmp.Or(strings.TrimSpace(server.Name), "server"+strconv.Itoa(i+1))
		if names[strings.ToUpper(server.Name)] {
			return fault(at, "two servers are named %q", server.Name)
		}
		names[strings.ToUpper(server.Name)] = true
		if err := server.validate(at); err != nil {
			return err
		}
	}
	for _, check := range c.Checks {
		if strings.TrimSpace(check) == "" {
			return fault(root.Get("checks"), `"checks" holds an empty command`)
		}
	}
	for i, name := range c.Engines {
		if c.Engines[i] = strings.ToLower(name); c.Engines[i] != "webkit" && c.Engines[i] != "chromium" {
			return fault(root.Get("engines"), `"engines" takes "webkit" and "chromium", not %q`, name)
		}
		if slices.Contains(c.Engines[:i], c.Engines[i]) {
			return fault(root.Get("engines"), `"engines" has %q twice`, name)
		}
	}
	return cmp.Or(
		patterns(root, "logs", c.Logs),
		address(root, "mailpit", &c.Mailpit),
		c.Data.validate(root.Get("data")),
		patterns(root.Get("worktree"), "copy", c.Worktree.Copy),
	)
}

func (s *Server) validate(at *jsonc.Value) error {
	s.Command = strings.TrimSpace(s.Command)
	if s.Command == "" && s.URL == "" {
		return fault(at, `server %q needs a "command", a "url" or both`, s.Name)
	}
	if s.Timeout < 0 {
		return fault(at.Get("timeout"), `"timeout" is a number of milliseconds, and cannot be negative`)
	}
	for name := range s.Env {
		if !variableName.MatchString(name) {
			return fault(at.Get("env"), "%q cannot be the name of an environment variable", name)
		}
	}
	return cmp.Or(inside(at, "dir", &s.Dir), address(at, "url", &s.URL), patterns(at, "watch", s.Watch))
}

func (d *Data) validate(at *jsonc.Value) error {
	switch {
	case d.SQLite != "" && (d.Snapshot != "" || d.Restore != ""):
		return fault(at, `"data" takes either "sqlite", or "snapshot" and "restore"`)
	case (d.Snapshot == "") != (d.Restore == ""):
		return fault(at, `"data" needs both "snapshot" and "restore"`)
	}
	return inside(at, "sqlite", &d.SQLite)
}

func inside(parent *jsonc.Value, field string, path *string) error {
	if *path == "" {
		return nil
	}
	clean := filepath.Clean(*path)
	if !filepath.IsLocal(clean) || strings.HasPrefix(clean, "~/") {
		return fault(parent.Get(field), "%q must be a path inside the project, from its folder; %q is not", field, *path)
	}
	*path = clean
	return nil
}

func patterns(parent *jsonc.Value, field string, list []string) error {
	for i := range list {
		if list[i] == "" || !doublestar.ValidatePattern(list[i]) {
			return fault(parent.Get(field), "%q holds %q, which is neither a path nor a pattern", field, list[i])
		}
		if err := inside(parent, field, &list[i]); err != nil {
			return err
		}
	}
	return nil
}

func address(parent *jsonc.Value, field string, text *string) error {
	if *text == "" {
		return nil
	}
	whole := strings.TrimSpace(*text)
	if _, err := strconv.Atoi(whole); err == nil {
		whole = "localhost:" + whole
	}
	if !strings.Contains(whole, "://") {
		whole = "http://" + whole
	}
	u, err := url.Parse(whole)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil || !validPort(u.Port()) {
		return fault(parent.Get(field), "%q must be an address like http://localhost:3000, without a user or password", field)
	}
	*text = u.String()
	return nil
}

func validPort(port string) bool {
	n, err := strconv.ParseUint(port, 10, 16)
	return port == "" || err == nil && n > 0
}
