package clients

import (
	"sort"
	"strings"
)

// MaxOutput is how many bytes of text a hook may print. Past about 10,000, Claude Code and Codex show the model only a
// short preview.
const MaxOutput = 8000

// shortestParagraph is the least that Summary keeps of a paragraph, so that each still says what it is about.
const shortestParagraph = 200

// Summary fits text into limit bytes. The longest paragraphs lose their middles, so that one long log cannot crowd out
// the other failures, and each keeps its heading and its last lines.
func Summary(text string, limit int) string {
	paragraphs := strings.Split(text, "\n\n")
	shortenedTo := func(size int) string {
		short := make([]string, len(paragraphs))
		for i, paragraph := range paragraphs {
			short[i] = withoutMiddle(paragraph, size)
		}
		return strings.Join(short, "\n\n")
	}
	tooLong := sort.Search(limit+1, func(size int) bool { return len(shortenedTo(max(size, shortestParagraph))) > limit })
	return withoutMiddle(shortenedTo(max(tooLong-1, shortestParagraph)), limit)
}

func withoutMiddle(text string, size int) string {
	const gap = " […] "
	if len(text) <= size {
		return text
	}
	half := (size - len(gap)) / 2
	return strings.ToValidUTF8(text[:half]+gap+text[len(text)-half:], "")
}
