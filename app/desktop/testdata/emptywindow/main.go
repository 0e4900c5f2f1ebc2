// Emptywindow is the least that Wails can show: the yardstick for Porthole's start.
package main

import (
	"log"
	"testing/fstest"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
)

func main() {
	page := fstest.MapFS{"index.html": {Data: []byte(`<body style="background: #096d72">`)}}
	if err := wails.Run(&options.App{Width: 1440, Height: 900, AssetServer: &assetserver.Options{Assets: page}}); err != nil {
		log.Fatal(err)
	}
}
