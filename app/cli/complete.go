package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// completeCmd is what the shells' completion scripts call. It reads the grammar, so it cannot fall behind it.
type completeCmd struct {
	Words []string `arg:"" optional:"" help:"The words after porthole, up to the one being typed."`
}

// Run prints each choice with its description. Where it prints none, the shell offers files.
func (c *completeCmd) Run(parsed *kong.Context, std *streams) error {
	typed, before := "", c.Words
	if last := len(c.Words) - 1; last >= 0 {
		typed, before = c.Words[last], c.Words[:last]
	}
	for _, choice := range choicesAfter(parsed.Model.Node, before, typed) {
		if strings.HasPrefix(choice.word, typed) {
			fmt.Fprintf(std.stdout, "%s\t%s\n", choice.word, choice.help)
		}
	}
	return nil
}

type choice struct{ word, help string }

func choicesAfter(command *kong.Node, words []string, typed string) (choices []choice) {
	var wantsValue *kong.Flag
	for _, word := range words {
		switch {
		case word == "=": // bash splits --flag=value in three
		case wantsValue != nil:
			wantsValue = nil
		case strings.HasPrefix(word, "-"):
			wantsValue = flagWithValue(command, word)
		default:
			if i := slices.IndexFunc(command.Children, func(child *kong.Node) bool { return child.Name == word }); i >= 0 {
				command = command.Children[i]
			}
		}
	}
	switch {
	case wantsValue != nil:
		if wantsValue.Enum != "" {
			for _, value := range wantsValue.EnumSlice() {
				choices = append(choices, choice{word: value})
			}
		}
	case strings.HasPrefix(typed, "-"):
		for _, flag := range slices.Concat(command.AllFlags(true)...) {
			choices = append(choices, choice{"--" + flag.Name, flag.Help})
		}
	default:
		for _, child := range command.Children {
			if !child.Hidden {
				choices = append(choices, choice{child.Name, child.Help})
			}
		}
	}
	return choices
}

func flagWithValue(command *kong.Node, word string) *kong.Flag {
	for _, flag := range command.Flags {
		if !flag.IsBool() && (word == "--"+flag.Name || word == "-"+string(flag.Short)) {
			return flag
		}
	}
	return nil
}
