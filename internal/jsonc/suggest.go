package jsonc

import (
	"fmt"
	"strings"
)

// longestCompared bounds the work that one absurdly long word can cause.
const longestCompared = 64

// Suggest returns `; did you mean "word"?` for the known word nearest to the given one, or "" if none is known.
func Suggest(word string, known []string) string {
	if len(known) == 0 {
		return ""
	}
	nearest, least := "", -1
	for _, candidate := range known {
		if d := distance(folded(word), folded(candidate)); least < 0 || d < least {
			nearest, least = candidate, d
		}
	}
	return fmt.Sprintf("; did you mean %q?", nearest)
}

func folded(word string) []rune {
	runes := []rune(strings.ToLower(word))
	return runes[:min(len(runes), longestCompared)]
}

// distance counts the insertions, deletions, replacements and swaps of neighbours that turn a into b.
func distance(a, b []rune) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			if i == 0 || j == 0 {
				d[i][j] = i + j
				continue
			}
			replace := d[i-1][j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			d[i][j] = min(replace, d[i-1][j]+1, d[i][j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				d[i][j] = min(d[i][j], d[i-2][j-2]+1)
			}
		}
	}
	return d[len(a)][len(b)]
}
