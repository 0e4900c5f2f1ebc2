package verify

import (
	"fmt"
	"slices"
	"strings"

	"porthole/browserpane/inpage"
)

// A restyle is a difference in how something is drawn that the outline does not show.
type restyle struct {
	kind string
	mark inpage.Mark
	// what is the same wherever the same rule has changed.
	what string
}

func markKeys(o *Observation) []string {
	keys := make([]string, len(o.Marks))
	for i, mark := range o.Marks {
		keys[i] = withoutNoise(mark.Label)
	}
	return keys
}

// restyles compares what is drawn. What already differed between the baseline's walks is left out.
func restyles(before []*Observation, after *Observation) []restyle {
	found := restylesBetween(before[0], after)
	for _, other := range before[1:] {
		if len(found) > 0 && slices.Equal(markKeys(other), markKeys(after)) && len(restylesBetween(other, after)) == 0 {
			return nil
		}
		noisy := restylesBetween(before[0], other)
		found = slices.DeleteFunc(found, func(r restyle) bool {
			return slices.ContainsFunc(noisy, func(n restyle) bool {
				return n.kind == r.kind && (r.kind == "layout" || withoutNoise(n.mark.Label) == withoutNoise(r.mark.Label))
			})
		})
	}
	return found
}

func restylesBetween(before, after *Observation) (found []restyle) {
	diffs := differences(markKeys(before), markKeys(after))
	// Text that varies by itself pushes what is around it, by as much as its own size varies.
	slackX, slackY := 2, 2
	give := func(was, is inpage.Mark) {
		slackX, slackY = slackX+abs(was.Box[2]-is.Box[2]), slackY+abs(was.Box[3]-is.Box[3])
	}
	shifted := false
	for _, d := range diffs {
		gone, added := before.Marks[d.Start:d.End], after.Marks[d.ReplStart:d.ReplEnd]
		if len(gone) == len(added) {
			for i := range gone {
				give(gone[i], added[i])
			}
			continue
		}
		shifted = shifted || !slices.ContainsFunc(slices.Concat(gone, added), isText) || len(gone)*len(added) == 0
		if mark, ok := onlyDecoration(gone, added); ok {
			found = append(found, restyle{"layout", mark, "is gone"})
		} else if mark, ok := onlyDecoration(added, gone); ok {
			found = append(found, restyle{"layout", mark, "is new"})
		}
	}
	pairs(diffs, len(before.Marks), func(i, j int) {
		was, is := before.Marks[i], after.Marks[j]
		if was.Label != is.Label {
			give(was, is)
		}
		if was.Style >= 0 && is.Style >= 0 && before.Styles[was.Style] != after.Styles[is.Style] {
			found = append(found, restyle{"style", is, styleChange(before.Styles[was.Style], after.Styles[is.Style])})
		}
		if withoutNoise(was.Text) != withoutNoise(is.Text) && was.Text != "" && is.Text != "" {
			found = append(found, restyle{"content", is, fmt.Sprintf("shows %q, not %q", is.Text, was.Text)})
		}
		switch isLink := strings.HasPrefix(is.Label, "link "); {
		case was.Content == "" || is.Content == "" && !isLink || withoutNoise(was.Content) == withoutNoise(is.Content):
		case isLink:
			found = append(found, restyle{"link", is, fmt.Sprintf("leads to %s, not %s", is.Content, was.Content)})
		default:
			found = append(found, restyle{"picture", is, "shows something else"})
		}
	})
	if len(found) > 0 || shifted {
		return found
	}
	// The first thing that moved is the cause, and a named one says more than a box.
	var first []restyle
	pairs(diffs, len(before.Marks), func(i, j int) {
		was, is := before.Marks[i], after.Marks[j]
		if what := movement(was.Box, is.Box, slackX, slackY); what != "" && is.Style >= 0 && (first == nil || first[0].mark.Label == "box" && is.Label != "box") {
			first = []restyle{{"layout", is, what}}
		}
	})
	return first
}

func isText(mark inpage.Mark) bool { return strings.HasPrefix(mark.Label, "text ") }

// onlyDecoration returns the first of some boxes and pictures that nothing has replaced.
func onlyDecoration(marks, replacements []inpage.Mark) (inpage.Mark, bool) {
	// A row that is coloured only under the pointer comes and goes with it.
	at := slices.IndexFunc(marks, func(m inpage.Mark) bool { return m.Style >= 0 || m.Label != "box" })
	if len(replacements) > 0 || at < 0 || slices.ContainsFunc(marks, isText) {
		return inpage.Mark{}, false
	}
	return marks[at], true
}

func styleChange(before, after string) string {
	was, is := strings.Split(before, "; "), strings.Split(after, "; ")
	var changes []string
	for i := range min(len(was), len(is)) {
		if _, old, _ := strings.Cut(was[i], ": "); was[i] != is[i] && len(changes) < 2 {
			changes = append(changes, fmt.Sprintf("%s, not %s", strings.Replace(is[i], ":", "", 1), old))
		}
	}
	return "has " + strings.Join(changes, ", and ")
}

func movement(was, is []int, slackX, slackY int) string {
	way := func(by int, less, more string) string {
		if by < 0 {
			return fmt.Sprintf("has moved %d px %s", -by, less)
		}
		return fmt.Sprintf("has moved %d px %s", by, more)
	}
	switch {
	case abs(is[2]-was[2]) > slackX || abs(is[3]-was[3]) > slackY:
		return fmt.Sprintf("is %d×%d px, not %d×%d", is[2], is[3], was[2], was[3])
	case abs(is[0]-was[0]) > slackX:
		return way(is[0]-was[0], "left", "right")
	case abs(is[1]-was[1]) > slackY:
		return way(is[1]-was[1], "up", "down")
	}
	return ""
}

func abs(n int) int { return max(n, -n) }
