package project

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"porthole/internal/jsonc"
)

// FindSQLite returns a SQLite file near the top of the project in dir, or "".
func FindSQLite(dir string) string {
	for _, name := range Match(dir, []string{"*.{db,sqlite,sqlite3}", "*/*.{db,sqlite,sqlite3}"}) {
		if !strings.HasPrefix(name, ".") && !strings.HasPrefix(name, "node_modules/") && isSQLite(filepath.Join(dir, name)) {
			return name
		}
	}
	return ""
}

func isSQLite(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	header, _ := io.ReadAll(io.LimitReader(file, 15))
	return string(header) == "SQLite format 3"
}

// SetSQLite names the SQLite file in the settings of the project in dir, and keeps their comments and layout.
func SetSQLite(dir, name string) error {
	if config, err := Load(dir); err != nil {
		return err
	} else if config.Data != (Data{}) {
		return errors.New(ConfigFile + ` has "data" already`)
	}
	quoted, _ := json.Marshal(name)
	return editConfig(dir, func(data []byte) ([]byte, error) {
		return jsonc.PrependMember(ConfigFile, data, `"sqlite": `+string(quoted), "data")
	})
}

// DataAdvice is a sentence, after a space, on how to have the data of the project in dir put back. It is "" if the
// project has no SQLite file.
func DataAdvice(dir string) string {
	if name := FindSQLite(dir); name != "" {
		return fmt.Sprintf(` To have it put back, add "data": {"sqlite": %q} to %s.`, name, ConfigFile)
	}
	return ""
}
