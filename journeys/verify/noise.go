package verify

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff/lcs"
)

const (
	months = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?`
	units  = `(?:second|minute|hour|day|week|month|year|sec|min)s?`
)

// These vary by themselves, whatever the code.
var (
	relativeTime = regexp.MustCompile(`(?i)\b(?:(?:\d+|an?|a few|less than a|about an?) ` + units + `(?:, \d+ ` + units + `)? ago|\d+[smhd] ago|(?:just )?now|yesterday|last (?:week|month|year))\b`)
	duration     = regexp.MustCompile(`\b\d+(?:[.,]\d+)? ?(?:ms|µs|ns)\b|\b\d+\.\d+ ?s(?:ec(?:ond)?s?)?\b`)
	identifier   = regexp.MustCompile(`\b[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\b|\b\w{7,}\b`)
	clock        = regexp.MustCompile(`(\d\d?):(\d\d)(?::\d\d(?:\.\d+)?)?(?: ?(?i:[ap]\.?m\b\.?))?`)
	date         = regexp.MustCompile(`\b\d{4}-\d\d-\d\d|\b\d\d?[./]\d\d?[./]\d{4}\b|\b` + months + ` \d\d?(?:, \d{4})?\b|\b\d\d? ` + months + `(?: \d{4})?`)
	hasDigit     = regexp.MustCompile(`\d`)
	hexOrNumber  = regexp.MustCompile(`^(?:[0-9a-f]*[a-f][0-9a-f]*|\d{10,}|[0-9a-fA-F-]{36})$`)
)

func isIdentifier(word string) bool {
	return hasDigit.MatchString(word) && (len(word) >= 16 || len(word) >= 7 && hexOrNumber.MatchString(word))
}

// withoutNoise masks times, dates, durations, ids and hashes.
func withoutNoise(text string) string {
	if text = relativeTime.ReplaceAllString(text, "{when}"); !hasDigit.MatchString(text) {
		return text
	}
	text = identifier.ReplaceAllStringFunc(text, func(word string) string {
		if isIdentifier(word) {
			return "{id}"
		}
		return word
	})
	return duration.ReplaceAllString(clock.ReplaceAllString(date.ReplaceAllString(text, "{date}"), "{time}"), "{duration}")
}

// timesDiffer reports whether two texts that are alike without noise differ in a time or a date by more than the
// passing of time explains. Opening hours are no clock.
func timesDiffer(before, after string, then, now time.Time) bool {
	was, is := clock.FindAllStringSubmatch(before, -1), clock.FindAllStringSubmatch(after, -1)
	for i := range min(len(was), len(is)) {
		minutes := func(match []string) time.Duration {
			at, _ := time.ParseDuration(match[1] + "h" + match[2] + "m")
			return at
		}
		const halfDay, slack = 12 * time.Hour, 2 * time.Minute
		moved := minutes(is[i]) - minutes(was[i])
		if off := (moved - now.Sub(then)) % halfDay; moved != 0 && off.Abs() > slack && off.Abs() < halfDay-slack {
			return true
		}
	}
	sameDay := then.UTC().YearDay() == now.UTC().YearDay() && then.Local().YearDay() == now.Local().YearDay()
	return sameDay && now.Sub(then) < 24*time.Hour && !slices.Equal(date.FindAllString(before, -1), date.FindAllString(after, -1))
}

var number = regexp.MustCompile(`^\d+$`)

// routeOf is an address with its ids masked, and of its query only the names: /books/:id?page.
func routeOf(address string) string {
	path, query, _ := strings.Cut(address, "?")
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		if number.MatchString(segment) || withoutNoise(segment) != segment {
			segments[i] = ":id"
		}
	}
	values, _ := url.ParseQuery(query)
	var names []string
	for name := range values {
		names = append(names, name)
	}
	slices.Sort(names)
	return strings.TrimSuffix(strings.Join(segments, "/")+"?"+strings.Join(names, "&"), "?")
}

// differences returns the runs in which two lists differ.
func differences(before, after []string) []lcs.Diff {
	if slices.Equal(before, after) {
		return nil
	}
	return lcs.DiffLines(before, after)
}

// pairs yields the indexes of the items that two lists have in common, given their differences.
func pairs(diffs []lcs.Diff, length int, visit func(before, after int)) {
	i, j := 0, 0
	for _, d := range append(slices.Clone(diffs), lcs.Diff{Start: length}) {
		for ; i < d.Start; i, j = i+1, j+1 {
			visit(i, j)
		}
		i, j = d.End, d.ReplEnd
	}
}

var word = regexp.MustCompile(`[\pL\pN]+|[^\pL\pN]`)

// patternOf is what two texts have in common, with * for each run of words that differ.
func patternOf(a, b string) string {
	words := word.FindAllString(a, -1)
	for _, d := range slices.Backward(differences(words, word.FindAllString(b, -1))) {
		words = slices.Replace(words, d.Start, d.End, "*")
	}
	return runOfStars.ReplaceAllString(strings.Join(words, ""), "*")
}

var runOfStars = regexp.MustCompile(`\*([^\pL\pN"|]?\*)+`)

// matches reports whether a text fits a pattern in which * stands for anything.
func matches(pattern, text string) bool {
	parts := strings.Split(pattern, "*")
	rest, ok := strings.CutPrefix(text, parts[0])
	if len(parts) == 1 || !ok {
		return ok && rest == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if _, rest, ok = strings.Cut(rest, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, parts[len(parts)-1])
}
