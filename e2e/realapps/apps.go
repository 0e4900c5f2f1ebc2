package realapps

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"
)

type app struct {
	install  func(context.Context, *Project) error
	servers  []server
	vite     string // the address of its Vite server, if it has one
	database string
}

const (
	vite       = "node node_modules/vite/bin/vite.js"
	shopURL    = "http://127.0.0.1:5173"
	starterURL = "http://127.0.0.1:5174"
	giteaURL   = "http://127.0.0.1:3000"

	// A folder of links keeps Vite's cache in the project, and out of the shared packages in $1.
	linkPackages = `mkdir node_modules && ln -s "$1"/* "$1"/.bin node_modules`
)

var giteaServer = server{name: "web", command: "gitea web", url: giteaURL + "/api/healthz"}

var apps = map[string]app{
	"shop": {install: installShop, vite: shopURL, database: "shop.db", servers: []server{
		{name: "api", command: "sh api/run.sh", url: "http://127.0.0.1:8787/api/health", restartFor: ".go"},
		{name: "web", command: vite, url: shopURL},
	}},
	"django": {install: installDjango, database: "db.sqlite3", servers: []server{
		{name: "web", command: "python manage.py runserver --noreload 127.0.0.1:8000", url: "http://127.0.0.1:8000/static/library/book.js", restartFor: ".py"},
	}},
	"starter": {install: installStarter, vite: starterURL, servers: []server{
		{name: "web", command: vite + " --host 127.0.0.1 --port 5174 --strictPort", url: starterURL},
	}},
	"gitea": {install: installGitea, database: "data/gitea.db", servers: []server{giteaServer}},
}

func installShop(ctx context.Context, p *Project) error {
	return p.shell(ctx, `tar --no-same-owner -xzf "$2"; `+linkPackages,
		filepath.Join(root(), "node_modules"), filepath.Join(root(), "app/project/example/bundle/shop.tar.gz"))
}

func installDjango(ctx context.Context, p *Project) error {
	if err := os.CopyFS(p.Dir, os.DirFS(filepath.Join(fixtures, "django"))); err != nil {
		return err
	}
	return p.shell(ctx, `admin=$(python -c 'import django; print(django.__path__[0])')/contrib/admin
		cp -R "$admin/templates" "$admin/static" .
		python manage.py migrate --run-syncdb
		python manage.py shell -c "from library.seed import seed; seed('$1')"`, p.Fixture.Password)
}

// installStarter has react-admin's own generator write the app. Its command line needs an older React than the app does,
// so the function behind it is called.
func installStarter(ctx context.Context, p *Project) error {
	const generate = `const { generateProject } = await import(process.argv[1] + "/create-react-admin/lib/generateProject.js");
		await generateProject({ name: "starter", dataProvider: "ra-data-fakerest", authProvider: "local-auth-provider",
		  resources: ["posts", "comments"], installer: "npm" });`
	return p.shell(ctx, `cd ..; rmdir starter; node --input-type=module -e "$2" "$1"; cd starter; `+linkPackages,
		tool("starter/node_modules"), generate)
}

func installGitea(ctx context.Context, p *Project) error {
	if err := os.CopyFS(p.Dir, os.DirFS(filepath.Join(fixtures, "gitea"))); err != nil {
		return err
	}
	err := p.shell(ctx, `gitea migrate
		gitea admin user create --username ann --email ann@gitea.test --password "$1" --must-change-password=false`, p.Fixture.Password)
	if err != nil {
		return err
	}
	if err := p.start(ctx, giteaServer); err != nil {
		return err
	}
	for _, call := range [][2]string{
		{"/user/repos", `{"name": "notes", "auto_init": true, "readme": "Default"}`},
		{"/repos/ann/notes/issues", `{"title": "Water the plants", "body": "The fern comes **first**."}`},
		{"/repos/ann/notes/issues", `{"title": "Buy more tea"}`},
		{"/repos/ann/notes/issues/1/comments", `{"body": "Done on Monday."}`},
	} {
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, giteaURL+"/api/v1"+call[0], strings.NewReader(call[1]))
		if err != nil {
			return err
		}
		request.Header.Set("Content-Type", "application/json")
		request.SetBasicAuth("ann", p.Fixture.Password)
		if _, err := send(request); err != nil {
			return err
		}
	}
	return nil
}

// Known reports whether there is an app of that name.
func Known(name string) bool { return apps[name].install != nil }

// Database is the app's SQLite file, if it has one.
func (p *Project) Database() string {
	if p.app.database == "" {
		return ""
	}
	return filepath.Join(p.Dir, p.app.database)
}

// Vite is the address of the app's Vite server, if it has one.
func (p *Project) Vite() string { return p.app.vite }
