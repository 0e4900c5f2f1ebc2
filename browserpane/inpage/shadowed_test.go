package inpage

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The build renames these properties on every object, so an answer with such a key would reach Go without it.
func TestNoAnswerHasAKeyThatTheBuildRenames(t *testing.T) {
	read := func(path string) []byte {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	var renamed []string
	if err := json.Unmarshal(read("src/shadowed.json"), &renamed); err != nil {
		t.Fatal(err)
	}
	sources, _ := filepath.Glob("*.go")
	for _, path := range sources {
		source := strings.ReplaceAll(string(read(path)), ",omitempty", "")
		for _, name := range renamed {
			if strings.Contains(source, `json:"`+name+`"`) {
				t.Errorf("%s has the key %q", path, name)
			}
		}
	}
}
