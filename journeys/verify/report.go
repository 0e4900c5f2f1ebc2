package verify

import (
	"cmp"
	_ "embed" // for the template
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"regexp"
	"strings"

	"porthole/internal/text"
)

//go:embed report.gohtml
var reportSource string

var report = template.Must(template.New("report").Funcs(template.FuncMap{
	"embed": func(png []byte) template.URL {
		return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(png))
	},
}).Parse(reportSource))

// HTML writes one page that needs no other file, and runs no script.
func (r Result) HTML(w io.Writer) error { return report.Execute(w, r) }

// Versions names the files that were compared.
func (r Result) Versions() string {
	if r.BaselineFiles == "" {
		return "Files " + text.Cut(cmp.Or(r.Files, "unknown"), 12)
	}
	return fmt.Sprintf("Files %s, against %s", text.Cut(r.Files, 12), text.Cut(r.BaselineFiles, 12))
}

var backticks = regexp.MustCompile("`+")

// literal puts a page's text in a code span, where nothing is markup, a link or a mention.
func literal(said string) string {
	fence := "`"
	for _, run := range backticks.FindAllString(said, -1) {
		fence = max(fence, run+"`")
	}
	return fence + " " + text.Collapse(said) + " " + fence
}

// Markdown writes the result for a pull request.
func (r Result) Markdown(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "### Porthole: %s\n\n%s.\n", r.Verdict, r.Headline())
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(&out, "\n**%s**\n\n- %s\n", title, strings.Join(lines, "\n- "))
		}
	}
	found := map[Verdict][]string{}
	for _, f := range r.Findings {
		line := literal(f.Line())
		if f.Verdict == Broken && len(f.Steps) > 1 {
			line += "\n  To see it: " + literal(strings.Join(f.Steps, "; "))
		}
		found[f.Verdict] = append(found[f.Verdict], line)
	}
	if r.More > 0 {
		found[Changed] = append(found[Changed], fmt.Sprintf("and %d more", r.More))
	}
	var existing, skipped, notes []string
	for _, fault := range r.Existing {
		existing = append(existing, literal(fault))
	}
	for _, s := range r.Skipped {
		skipped = append(skipped, literal(s.Flow+": "+s.Why))
	}
	for _, note := range r.Notes {
		notes = append(notes, literal(note))
	}
	section("Broken", found[Broken])
	section("Changed", found[Changed])
	section("Already there", existing)
	section("Not walked", skipped)
	section("Notes", notes)
	fmt.Fprintf(&out, "\nWalked %s. %s.\n", r.Walked, r.Versions())
	_, err := io.WriteString(w, out.String())
	return err
}
