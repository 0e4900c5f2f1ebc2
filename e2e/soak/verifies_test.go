//go:build soak

package soak

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	pt "porthole/app/project/projecttest"
)

func TestVerifies(t *testing.T) {
	inEachEngine(t, *verifyCount, func(t *testing.T, engine string, count int) {
		c, home := newClub(t, engine).start(), newHome(t)
		server := &mcp.CommandTransport{Command: porthole(t, home, c.dir, "mcp", "--headless", "--access", "full")}
		session, err := mcp.NewClient(&mcp.Implementation{Name: "Soak"}, nil).Connect(t.Context(), server, nil)
		pt.Must(t, err)
		defer session.Close()
		tool := func(name, arguments string) string {
			result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
			pt.Must(t, err)
			return result.Content[0].(*mcp.TextContent).Text
		}
		tool("browser_act", fmt.Sprintf(`{"steps": [{"action": "open", "url": %q}, {"action": "click", "name": "About us"}]}`, c.url))
		t.Log(tool("browser_verify", `{"baseline": true}`))

		// All must have been walked, or a verify that looked at nothing would pass.
		const same = "Nothing changed on 2 pages, 1 flow and 1 journey"
		wrong := 0
		for i := range count {
			pt.Write(t, c.dir, pt.Files{"notes.txt": fmt.Sprint(i)})
			var result string
			// Most are in a browser that has been running, as after a turn, and the rest in a new process.
			if i%5 == 1 {
				out, _ := porthole(t, home, c.dir, "verify").CombinedOutput()
				result = string(out)
			} else {
				result = tool("browser_verify", `{}`)
			}
			if !strings.Contains(result, same) || strings.Contains(result, "not walked") {
				wrong++
				t.Errorf("verify %d: %s", i+1, result)
			}
		}
		c.broken.Store(true)
		if result := tool("browser_verify", `{}`); !strings.HasPrefix(result, "broken") || !strings.Contains(result, "brew") {
			t.Errorf("of a broken page: %s", result)
		}
		if c.wantDataBack(home) > 0 {
			t.Error("a walk did not put the data back")
		}
		t.Logf("%d verifies, %d false results", count, wrong)
	})
}
