package gateway

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"porthole/gateway/schema"
	"porthole/internal/jsonc"
)

func (s spec) shellName() string { return strings.TrimPrefix(s.name, "browser_") }

// ShellHelp lists the tools as `porthole browser` takes them.
func ShellHelp() string {
	var entries []string
	for _, tool := range allTools() {
		usage := strings.TrimSpace(tool.shellName() + " " + strings.ToUpper(strings.Join(tool.positional, " ")))
		description := tool.description
		if tool.name == evalName {
			description += " " + needsScripts
		}
		entries = append(entries, fmt.Sprintf("%s\n  %s\n  Takes %s.", usage, description, tool.argumentList()))
	}
	return strings.Join(entries, "\n\n")
}

var namedWord = regexp.MustCompile(`(?s)^([a-zA-Z]+)=(.*)$`)

// ShellCall turns a command line into a call. A word is NAME=VALUE, a bare value, or alone a JSON object of arguments.
func ShellCall(name string, words []string) (*mcp.CallToolParams, error) {
	var names []string
	for _, tool := range allTools() {
		if name == tool.name || name == tool.shellName() {
			arguments, err := tool.shellArguments(words)
			return &mcp.CallToolParams{Name: tool.name, Arguments: arguments}, err
		}
		names = append(names, tool.shellName())
	}
	return nil, fmt.Errorf("there is no tool %q%s", name, jsonc.Suggest(name, names))
}

func (s spec) shellArguments(words []string) (any, error) {
	if len(words) == 1 && strings.HasPrefix(strings.TrimSpace(words[0]), "{") {
		return shellJSON("the arguments", words[0])
	}
	arguments := map[string]any{}
	bare := s.positional
	for _, word := range words {
		name, value := "", word
		if named := namedWord.FindStringSubmatch(word); named != nil {
			name, value = named[1], named[2]
		} else if len(bare) > 0 {
			name, bare = bare[0], bare[1:]
		} else {
			return nil, fmt.Errorf("write %q as NAME=VALUE; %s takes %s", word, s.shellName(), s.argumentList())
		}
		if _, twice := arguments[name]; twice {
			return nil, fmt.Errorf("%s is given twice", name)
		}
		// Numbers and booleans may stay strings: the gateway converts them.
		arguments[name] = value
		if s.takesJSON(name, strings.TrimSpace(value)) {
			var err error
			if arguments[name], err = shellJSON(name, value); err != nil {
				return nil, err
			}
		}
	}
	return arguments, nil
}

func (s spec) takesJSON(name, value string) bool {
	return slices.ContainsFunc(s.schema.Fields, func(field schema.Property) bool {
		return field.Name == name && (field.Type == "object" || field.Type == "array" && strings.HasPrefix(value, "["))
	})
}

func shellJSON(what, text string) (json.RawMessage, error) {
	var raw json.RawMessage
	if err := json.Unmarshal([]byte(text), &raw); err != nil {
		return nil, fmt.Errorf("%s must be JSON: %w", what, err)
	}
	return raw, nil
}
