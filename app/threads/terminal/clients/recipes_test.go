package clients

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestDocsHoldTheLinesThatSettingsShows(t *testing.T) {
	docs, err := os.ReadFile("../../../../docs/agents.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, recipe := range Recipes("porthole") {
		if !strings.Contains(string(docs), recipe.Text) || !strings.Contains(string(docs), recipe.File) {
			t.Errorf("docs/agents.md lacks the lines for %s:\n%s", recipe.Client, recipe.Text)
		}
	}
}

func TestRecipesSurviveAnAwkwardPath(t *testing.T) {
	const path = `/opt/Ann's "apps" $HOME/porthole`
	for _, recipe := range Recipes(path) {
		if recipe.File != "" {
			if strings.HasSuffix(recipe.File, ".json") && !json.Valid([]byte(recipe.Text)) || !strings.Contains(recipe.Text, `\"apps\" $HOME`) {
				t.Errorf("%s does not quote the path: %s", recipe.Client, recipe.Text)
			}
			continue
		}
		words, err := exec.Command("sh", "-c", `printf '%s\n' `+recipe.Text).Output()
		if err != nil || !strings.HasSuffix(string(words), "\n"+path+"\nmcp\n") {
			t.Errorf("a shell reads %s as %q, %v", recipe.Client, words, err)
		}
	}
}
