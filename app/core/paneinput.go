package core

import (
	"net/http"

	"porthole/browserpane"
)

func (a *App) beforePaneRequest(*browserpane.Pane, *http.Request) {}
