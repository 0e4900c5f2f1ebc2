package setup

import (
	"strings"
	"testing"
)

func FuzzAddAndRemove(f *testing.F) {
	for _, seed := range []string{
		"", `{"hooks": {"Stop": [{"hooks": [{"command": "say done"}]}]}, /* mine */}`, `{"hooks": {"Stop": [{"hooks": 1}, null]}}`,
		"model = \"o3\" # mine\r\n[mcp_servers.docs]\r\nargs = [\"a\",\r\n\"b\"]\r\n", "text = '''\n[mcp_servers.x]\n'''",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		for file, recipe := range map[string]string{
			"a.json": `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "porthole turn end"}]}]}}`,
			"a.toml": "[mcp_servers.porthole]\ncommand = \"porthole\"",
		} {
			format := formatOf(file)
			e := format.entries(recipe)[0]
			added, err := format.add(file, content, &e)
			if err != nil || added == content {
				continue
			}
			if again, err := format.add(file, added, new(e)); err != nil || again != added {
				t.Fatalf("adding to %q again gives %q, %v", added, again, err)
			}
			rest, _, err := format.remove(file, added, e)
			if rest, was := strings.TrimPrefix(rest, byteOrderMark), strings.TrimPrefix(content, byteOrderMark); err != nil || !sameWords(rest, was) && !sameWords(rest, was+emptyJSON) {
				t.Fatalf("%q comes back as %q, %v", content, rest, err)
			}
		}
	})
}
