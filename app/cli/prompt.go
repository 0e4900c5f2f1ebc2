package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/term"

	"porthole/gateway"
)

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// terminalPrompt asks the gateway's questions at the keyboard. It is nil for piped input, which is not the person.
func terminalPrompt(std *streams) func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
	if !isTerminal(std.stdin) {
		return nil
	}
	keyboard := bufio.NewReader(std.stdin)
	return func(_ context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		choices := gateway.ElicitedChoices(request.Params)
		fmt.Fprintln(std.stderr, request.Params.Message)
		for i, choice := range choices {
			fmt.Fprintf(std.stderr, "  %d  %s\n", i+1, choice)
		}
		fmt.Fprint(std.stderr, "> ")
		line, err := keyboard.ReadString('\n')
		answer := strings.TrimSpace(line)
		if len(choices) > 0 {
			number, _ := strconv.Atoi(answer)
			if answer = ""; number >= 1 && number <= len(choices) {
				answer = choices[number-1]
			}
		}
		if err != nil || answer == "" {
			return &mcp.ElicitResult{Action: "cancel"}, nil
		}
		return gateway.ElicitedAnswer(answer), nil
	}
}
