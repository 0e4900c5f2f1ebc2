package verify

import (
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
	short := func(hash string) string { return text.Cut(hash, 12) }
	switch {
	case r.Files == "":
		return ""
	case r.Commit != "":
		return fmt.Sprintf("The project's files have the hash %s, and were compared with the commit %s.", short(r.Files), short(r.Commit))
	case r.BaselineFiles != "":
		return fmt.Sprintf("The project's files have the hash %s. When the baseline was taken they had %s.", short(r.Files), short(r.BaselineFiles))
	}
	return fmt.Sprintf("The project's files have the hash %s.", short(r.Files))
}

var (
	backticks = regexp.MustCompile("`+")
	// A piece is a quotation or a word, with the punctuation after it.
	piece = regexp.MustCompile(`("(?:[^"\\]|\\.)*"|\S+?)([,.:;)]*)(?: |$)`)
	// Markdown and GitHub make nothing of these. A long run of the letters a to f could be taken for a commit.
	plainWord = regexp.MustCompile(`^(\(?\pL+(['-]\pL+)*|\(?\d{1,6}|›)$`)
	hexWord   = regexp.MustCompile(`^\(?[a-f]{7,}$`)
)

// literal leaves plain words as they are. All else goes in code spans, where nothing is markup, a link or a mention.
func literal(said string) string {
	var out []string
	for i, parts := range piece.FindAllStringSubmatch(text.Collapse(said), -1) {
		word, fence := parts[1], "`"
		if startsList := i == 0 && hasDigit.MatchString(word) && parts[2] != ""; startsList || !plainWord.MatchString(word) || hexWord.MatchString(word) {
			for _, run := range backticks.FindAllString(word, -1) {
				fence, word = max(fence, run+"`"), " "+parts[1]+" "
			}
			word = fence + word + fence
		}
		out = append(out, word+parts[2])
	}
	return strings.Join(out, " ")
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
			line += "\\\n  To see it: " + literal(strings.Join(f.Steps, "; "))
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
	if versions := r.Versions(); versions != "" {
		fmt.Fprintf(&out, "\n%s\n", literal(versions))
	}
	_, err := io.WriteString(w, out.String())
	return err
}
