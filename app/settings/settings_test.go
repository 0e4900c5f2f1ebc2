package settings

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"porthole/app/project/projecttest"
)

var must = projecttest.Must

func folderWith(t *testing.T, content string) string {
	return projecttest.New(t, projecttest.Files{"settings.json": content})
}

func TestFirstReleasesFileOpensHoweverItWasSaved(t *testing.T) {
	data, err := os.ReadFile("testdata/0.1.0/settings.json")
	must(t, err)
	text := string(data)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	must(t, err)
	want := Settings{
		AllowedHosts: []string{"shop.internal"}, GatewayOff: true, FixAttempts: 0,
		Agents: []Agent{{Name: "Gänse", Command: "goose", Args: []string{"acp"}}},
	}
	for name, content := range map[string]string{
		"plain": text, "BOM": "\ufeff" + text, "UTF-16": utf16, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "comment": "// mine\n" + text,
	} {
		file, err := Open(folderWith(t, content))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := file.Get(); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestUnreadableFileIsAnErrorThatSaysWhy(t *testing.T) {
	for content, cause := range map[string]string{
		"{\n\"gatewayOff\": tru\n}": "settings.json:2",
		`{"gatewayOf": true}`:       "gatewayOff",
		`{"fixAttempts": -1}`:       "between 0 and 10",
		`{"agents": [{}]}`:          "a name and a command",
	} {
		if _, err := Open(folderWith(t, content)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", content, err)
		}
	}
}

func TestUpdateSavesGoodSettingsAndRefusesBadOnes(t *testing.T) {
	dir := t.TempDir()
	file, err := Open(dir)
	must(t, err)
	heard := 0
	file.OnChange(func(Settings) { heard++ })
	must(t, file.Update(func(s *Settings) { s.GatewayOff = true }))
	if file.Update(func(s *Settings) { s.GatewayOff, s.FixAttempts = false, 99 }) == nil {
		t.Error("99 attempts were accepted")
	}
	saved, err := os.ReadFile(filepath.Join(dir, "settings.json"))
	must(t, err)
	for _, want := range []string{`"gatewayOff": true`, `"fixAttempts": 2`} {
		if !strings.Contains(string(saved), want) {
			t.Errorf("the file lacks %s:\n%s", want, saved)
		}
	}
	if heard != 1 || !file.Get().GatewayOff {
		t.Errorf("heard %d changes, ending with %+v", heard, file.Get())
	}
}
