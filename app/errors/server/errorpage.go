package server

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"porthole/app/project/devserver"
)

// textOf returns the words of an error page, whose markup would otherwise fill the room.
func textOf(page string) string {
	var words []string
	inside := ""
	for tokens := html.NewTokenizer(strings.NewReader(page)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		switch {
		case token.Type == html.StartTagToken:
			inside = token.Data
		case token.Type != html.TextToken:
			inside = ""
		case inside == "script":
			if message := errorIn(token.Data); message != "" {
				return message
			}
		case inside != "style":
			words = append(words, strings.Fields(token.Data)...)
		}
	}
	return strings.Join(words, " ")
}

var errorObject = regexp.MustCompile(`\{"(name|message)":`)

// errorIn finds the error that Vite and Next.js pass to the script of their overlay, and that is nowhere else on the page.
func errorIn(script string) string {
	for _, at := range errorObject.FindAllStringIndex(script, 20) {
		var e struct {
			Message, ID, Frame string
			Stack              *string
			Loc                struct {
				File         string
				Line, Column int
			}
		}
		if json.NewDecoder(strings.NewReader(script[at[0]:])).Decode(&e) != nil || e.Message == "" || e.Stack == nil {
			continue
		}
		place := cmp.Or(e.Loc.File, e.ID)
		if e.Loc.Line > 0 {
			place += fmt.Sprintf(":%d:%d", e.Loc.Line, e.Loc.Column)
		}
		return devserver.WithoutColours(strings.TrimSpace(place + "\n" + e.Message + "\n" + e.Frame))
	}
	return ""
}
