package gateway

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"porthole/gateway/schema"
)

var update = flag.Bool("update", false, "rewrite docs/tools.md")

const referencePath = "../docs/tools.md"

func TestToolReferenceIsCurrent(t *testing.T) {
	t.Parallel()
	wanted := reference(t)
	if *update {
		if err := os.WriteFile(referencePath, []byte(wanted), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if current, err := os.ReadFile(referencePath); err != nil || string(current) != wanted {
		t.Fatalf("docs/tools.md has drifted from the tools (%v); run `make tool-docs`", err)
	}
}

func reference(t *testing.T) string {
	introduction, err := os.ReadFile("testdata/introduction.md")
	if err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	page.WriteString("<!-- Generated from the tools in gateway/ and gateway/testdata/introduction.md by `make tool-docs`. -->\n\n")
	page.Write(introduction)
	for _, tool := range allTools() {
		fmt.Fprintf(&page, "\n## %s\n\n%s\n", tool.name, tool.description)
		if tool.manual != "" {
			fmt.Fprintf(&page, "\n%s\n", tool.manual)
		}
		if len(tool.schema.Fields) > 0 {
			page.WriteString("\n| Argument | Type | Meaning |\n| --- | --- | --- |\n")
			writeArguments(&page, tool.schema.Fields)
		}
	}
	fmt.Fprintf(&page, "\n## What the agent is told\n\nThe server's `instructions`:\n\n```text\n%s\n```\n", instructions)
	if strings.Contains(page.String(), "|  |\n") {
		t.Error("an argument has no description")
	}
	return page.String()
}

func writeArguments(page *strings.Builder, fields []schema.Property) {
	targetNames := schema.Of(targetFields()...).FieldNames()
	if names := schema.Of(fields...).FieldNames(); strings.HasPrefix(strings.Join(names, " "), strings.Join(targetNames, " ")) {
		page.WriteString("| `ref`, `role`, `name` and the like | a [target](steps.md#targets) | The element |\n")
		fields = fields[len(targetNames):]
	}
	for _, field := range fields {
		kind := field.Type
		switch {
		case field.Choices != nil:
			kind = "`" + strings.Join(field.Choices, "`, `") + "`"
		case field.Item != nil:
			kind = "list of " + field.Item.Type + "s"
		}
		if field.Needed {
			kind += ", required"
		}
		fmt.Fprintf(page, "| `%s` | %s | %s |\n", field.Name, kind, strings.ReplaceAll(field.Description, "|", `\|`))
	}
}

func TestToolListIsSmallAndFlat(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	list, err := f.agent.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	encoded, err := json.Marshal(list)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%d tools, %d bytes", len(list.Tools), len(encoded))
	if len(encoded) > 14_000 {
		t.Errorf("the tool list is %d bytes, over 14 KB", len(encoded))
	}
	for _, unwanted := range []string{`"$ref"`, `"oneOf"`, `"anyOf"`, `"type":[`, `"outputSchema"`, `"browser_eval"`} {
		if strings.Contains(string(encoded), unwanted) {
			t.Errorf("the tool list holds %s", unwanted)
		}
	}
	for _, name := range strings.Fields(`browser_open browser_snapshot browser_click browser_fill browser_act browser_inspect
		browser_screenshot browser_console browser_network browser_context browser_inbox
		journey_list journey_run journey_draft journey_debug journey_save`) {
		if !strings.Contains(string(encoded), `"name":"`+name+`"`) {
			t.Errorf("the tool list lacks %s", name)
		}
	}
}
