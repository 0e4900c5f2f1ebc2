package report

import (
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"net/http"

	"porthole/journeys/replay"
)

//go:embed report.gohtml
var pageSource string

var page = template.Must(template.New("report").Funcs(template.FuncMap{
	"mark": func(s replay.Status) string { return marks[s] },
	"embed": func(picture []byte) template.URL {
		return template.URL("data:" + http.DetectContentType(picture) + ";base64," + base64.StdEncoding.EncodeToString(picture))
	},
}).Parse(pageSource))

// HTML writes one page that needs no other file, and runs no script.
func HTML(w io.Writer, results []replay.Result) error {
	return page.Execute(w, struct {
		Tally   Tally
		Results []replay.Result
	}{Count(results), results})
}
