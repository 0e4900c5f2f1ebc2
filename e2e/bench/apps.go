package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"porthole/e2e/realapps"
)

// A realPage is read by a user who has signed in.
type realPage struct {
	app, title                      string
	signIn, userField, user, button string
	url, shows                      string
}

var realPages = []realPage{
	{
		"gitea", "an issue in Gitea", "http://localhost:3000/user/login", "#user_name", "ann", "Sign In",
		"http://localhost:3000/ann/notes/issues/1", "Done on Monday.",
	},
	{
		"django", "a list in Django's admin", "http://localhost:8000/", "#id_username", "admin", "Log in",
		"http://localhost:8000/admin/library/book/", "Select book to change",
	},
}

func (b *bench) apps() {
	for _, page := range realPages {
		took := b.measure("Open and read "+page.title, "ms", 0.45)
		app, err := realapps.Start(context.Background(), page.app, "")
		if err != nil {
			took.add(ours, 0, err)
			continue
		}
		b.openAndRead(page, app.Fixture.Password, took)
		app.Close()
		endDescendants()
	}
}

func (b *bench) openAndRead(page realPage, password string, took *measure) {
	const peer = "playwright-core"
	s := connect(porthole(ours).command(b))
	defer s.close()
	s.call("browser_act", args{"steps": []args{
		{"action": "open", "url": page.signIn},
		{"action": "fill", "selector": page.userField, "value": page.user},
		{"action": "fill", "selector": "[type=password]", "value": password},
		{"action": "click", "role": "button", "name": page.button},
	}})
	script := b.isolated([]string{b.node(), b.peers + "/read.js", b.chromium, page.signIn, page.userField, page.user, password, page.button})
	ask, _ := script.StdinPipe()
	answers, _ := script.StdoutPipe()
	startErr := script.Start()
	snapshots := bufio.NewScanner(answers)
	snapshots.Buffer(nil, 16<<20)
	snapshots.Scan() // it has signed in

	// The first two rounds fill each browser's cache.
	for round := range *rounds + 2 {
		rest()
		ms := milliseconds(func() { s.expect(s.call("browser_open", args{"url": page.url}), page.shows) })
		if round > 1 {
			took.add(ours, ms, s.err)
		}
		rest()
		ms = milliseconds(func() {
			fmt.Fprintln(ask, page.url)
			snapshots.Scan()
		})
		var snapshot string
		err := cmp.Or(startErr, json.Unmarshal(snapshots.Bytes(), &snapshot))
		if err == nil && !strings.Contains(snapshot, page.shows) {
			err = fmt.Errorf("no %q in %.300q", page.shows, snapshot)
		}
		if round > 1 {
			took.add(peer, ms, err)
		}
	}
}
