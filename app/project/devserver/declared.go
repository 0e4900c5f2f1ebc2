package devserver

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/joho/godotenv"
	"go.yaml.in/yaml/v3"

	"porthole/app/project"
	"porthole/internal/jsonc"
	"porthole/internal/local"
)

// declared returns the sites that the project's files name. Their servers need not run from its folder.
func declared(dir string, config project.Config) []Site {
	var sites []Site
	for _, server := range config.Servers {
		sites = append(sites, Site{URL: server.URL, Source: FromConfig, Name: server.Name})
	}
	env := readEnv(dir)
	sites = append(sites, Site{URL: env["APP_URL"], Source: FromEnv, Name: "APP_URL"})
	composed, _ := composeSites(dir, env) // see ComposeProblem
	sites = append(sites, composed...)
	for i := range sites {
		sites[i].URL = local.Origin(sites[i].URL)
	}
	return slices.DeleteFunc(sites, func(s Site) bool {
		u, err := url.Parse(s.URL)
		return err != nil || !local.IsLocalName(u.Hostname()) || u.Scheme != "http" && u.Scheme != "https"
	})
}

func readText(dir, name string) string {
	data, _ := jsonc.ReadFile(filepath.Join(dir, name))
	return strings.TrimPrefix(string(data), "\ufeff")
}

var assignment = regexp.MustCompile(`^\s*(export\s+)?\w+\s*=`)

func readEnv(dir string) map[string]string {
	env := map[string]string{}
	for _, name := range []string{".env", ".env.local"} {
		// Each framework has its own dialect, so a line that cannot be read must not cost the others.
		readable := ""
		for line := range strings.Lines(strings.ReplaceAll(readText(dir, name), "\r", "\n") + "\n") {
			if _, err := godotenv.Unmarshal(line); err == nil && assignment.MatchString(line) {
				readable += line
			}
		}
		values, _ := godotenv.Unmarshal(readable)
		maps.Copy(env, values)
	}
	return env
}

// notHTTP lists the container ports of databases, queues and mail, which no browser can open.
var notHTTP = []string{"22", "25", "1025", "1433", "3306", "5432", "5672", "6379", "9092", "11211", "27017"}

// ComposeProblem names a Compose file whose sites cannot be listed, since it is not YAML.
func ComposeProblem(dir string) error {
	_, err := composeSites(dir, nil)
	return err
}

func composeSites(dir string, env map[string]string) (sites []Site, problem error) {
	for _, pattern := range []string{"compose", "docker-compose", "compose.override", "docker-compose.override"} {
		var file struct {
			Services map[string]struct{ Ports []yaml.Node }
		}
		name := pattern + ".yaml"
		if readText(dir, name) == "" {
			name = pattern + ".yml"
		}
		err := yaml.Unmarshal([]byte(readText(dir, name)), &file)
		// Compose has tags of its own, such as !reset. The rest of such a file is still read.
		if _, ofType := errors.AsType[*yaml.TypeError](err); err != nil && !ofType {
			problem = fmt.Errorf("the ports in %s are not listed until it is corrected: %w", name, err)
		}
		for _, service := range slices.Sorted(maps.Keys(file.Services)) {
			for _, node := range file.Services[service].Ports {
				if address, ok := publishedAddress(&node, env); ok {
					sites = append(sites, Site{URL: address, Source: FromCompose, Name: service})
				}
			}
		}
	}
	return sites, problem
}

// publishedAddress reads a Compose port, "[IP:]PUBLISHED:TARGET[/PROTOCOL]" or its long form.
func publishedAddress(node *yaml.Node, env map[string]string) (string, bool) {
	var port struct{ Published, Target, Protocol string }
	if node.Decode(&port) != nil {
		var mapping string
		mapping, port.Protocol, _ = strings.Cut(interpolate(node.Value, env), "/")
		parts := strings.Split(mapping, ":")
		if len(parts) < 2 {
			return "", false
		}
		port.Published, port.Target = parts[len(parts)-2], parts[len(parts)-1]
	}
	first, _, _ := strings.Cut(interpolate(port.Published, env), "-")
	if n, err := strconv.ParseUint(first, 10, 16); err != nil || n == 0 || port.Protocol == "udp" || slices.Contains(notHTTP, port.Target) {
		return "", false
	}
	if port.Target == "443" {
		return "https://localhost:" + first, true
	}
	return "http://localhost:" + first, true
}

var expansion = regexp.MustCompile(`^(\w*)(?::?-(.*))?`)

func interpolate(text string, env map[string]string) string {
	return os.Expand(text, func(expression string) string {
		parts := expansion.FindStringSubmatch(expression)
		return cmp.Or(env[parts[1]], parts[2])
	})
}
