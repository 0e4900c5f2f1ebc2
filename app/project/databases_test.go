package project_test

import (
	"testing"

	"porthole/app/project"
	pt "porthole/app/project/projecttest"
)

func TestSQLiteFileIsAddedToAnySettings(t *testing.T) {
	t.Parallel()
	const name = `db/"dev".sqlite`
	for _, settings := range []pt.Files{{}, {project.ConfigFile: "{\r\n  // ours\r\n  \"checks\": [\"true\"],\r\n}"}, {project.ConfigFile: `{"data": {}}`}} {
		dir := pt.New(t, settings)
		pt.Must(t, project.SetSQLite(dir, name))
		if config, err := project.Load(dir); err != nil || config.Data.SQLite != name {
			t.Errorf("%q became %+v, %v", settings, config, err)
		}
		if project.SetSQLite(dir, "other.db") == nil {
			t.Errorf("%q: the file that was set has been replaced", settings)
		}
	}
}
