package outline

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"porthole/internal/text"
)

const (
	// MaxChanges bounds, in bytes, the new lines that a reply gives.
	MaxChanges = 8000
	// Beyond this many, lines that have gone are counted rather than named.
	goneListed = 6
	// longestRow is how many lines back a control's row is looked for.
	longestRow = 12
)

// Changes says what differs from an earlier outline: a new address, new lines marked "*", and lines gone marked "-".
// It is empty if nothing does. For another document, or with no earlier outline, it is the snapshot itself.
// With find, only the new lines that have its words are given.
func (o *Outline) Changes(previous *Outline, find string) string {
	if previous == nil || previous.Document != o.Document {
		snapshot, _ := o.Render(find, 1)
		return snapshot
	}
	var out []string
	if o.URL != previous.URL {
		out = append(out, "url: "+o.URL)
	}
	if o.Title != previous.Title {
		out = append(out, "title: "+text.Collapse(o.Title))
	}
	if o.Scrolled != previous.Scrolled {
		out = append(out, o.scrollLine())
	}
	seed := maphash.MakeSeed()
	now, before := o.identities(seed), previous.identities(seed)
	out = append(out, o.newLines(missing(now, before), find)...)
	out = append(out, previous.goneLines(missing(before, now), o)...)
	return strings.Join(out, "\n")
}

// identities hashes each line. A line without a ref includes its parent, so that equal texts in two rows differ.
func (o *Outline) identities(seed maphash.Seed) []uint64 {
	ids := make([]uint64, len(o.Lines))
	parents := o.parents()
	for i, line := range o.Lines {
		line.Depth, line.InView = 0, false
		var under [2]string
		if parent := parents[i]; parent >= 0 && line.Ref == "" {
			under = [2]string{o.Lines[parent].Role, o.Lines[parent].Name}
		}
		ids[i] = maphash.Comparable(seed, struct {
			Line
			under [2]string
		}{line, under})
	}
	return ids
}

// parents gives the index of the line that each is under, or -1.
func (o *Outline) parents() []int {
	parents := make([]int, len(o.Lines))
	for i, line := range o.Lines {
		parent := i - 1
		for parent >= 0 && o.Lines[parent].Depth >= line.Depth {
			parent = parents[parent]
		}
		parents[i] = parent
	}
	return parents
}

// missing marks the entries of list that are not in others, counting duplicates.
func missing(list, others []uint64) []bool {
	marks := make([]bool, len(list))
	// What is the same at both ends is matched first, so that of two equal lines the right one is marked.
	start, end := 0, 0
	for start < min(len(list), len(others)) && list[start] == others[start] {
		start++
	}
	for start+end < min(len(list), len(others)) && list[len(list)-1-end] == others[len(others)-1-end] {
		end++
	}
	counts := map[uint64]int{}
	for _, id := range others[start : len(others)-end] {
		counts[id]++
	}
	for i := start; i < len(list)-end; i++ {
		marks[i] = counts[list[i]] == 0
		counts[list[i]] = max(0, counts[list[i]]-1)
	}
	return marks
}

func (o *Outline) newLines(isNew []bool, find string) []string {
	total := 0
	for _, marked := range isNew {
		if marked {
			total++
		}
	}
	if total == 0 {
		return nil
	}
	var out []string
	parents := o.parents()
	labels := map[string]int{}
	for _, line := range o.Lines {
		if line.Ref != "" {
			labels[line.label()]++
		}
	}
	size, listed, lastRow := 0, 0, -1
	for _, i := range o.filter(find) {
		if !isNew[i] {
			continue
		}
		line := "* " + o.Lines[i].indented()
		if row := o.rowOf(i, parents, labels[o.Lines[i].label()] > 1); row >= 0 && !isNew[row] && row != lastRow {
			line, lastRow = "  "+o.Lines[row].indented()+"\n"+line, row
		}
		if size += len(line) + 1; size > MaxChanges {
			break
		}
		out = append(out, line)
		listed++
	}
	if listed < total {
		out = append(out, fmt.Sprintf("%d more new lines: see browser_snapshot", total-listed))
	}
	return out
}

// rowOf finds the line that says whose a line is, or -1: "Add to cart" says little without its product.
// That is its parent or, for a control that has twins, the heading or first text since the twin before it.
func (o *Outline) rowOf(i int, parents []int, hasTwins bool) int {
	line, parent := o.Lines[i], parents[i]
	row := -1
	if parent >= 0 && o.Lines[parent].Name != "" {
		row = parent
	}
	if !hasTwins || line.Ref == "" || row >= 0 && slices.Contains([]string{"row", "listitem", "article"}, o.Lines[row].Role) {
		return row
	}
	for before := i - 1; before > max(parent, i-longestRow) && o.Lines[before].label() != line.label(); before-- {
		switch other := o.Lines[before]; {
		case other.Role == "heading":
			return before
		case other.Name != "" && slices.Contains([]string{"text", "link", "img"}, other.Role):
			row = before
		}
	}
	return row
}

func (o *Outline) goneLines(isGone []bool, now *Outline) []string {
	kept := map[string]bool{}
	for _, line := range now.Lines {
		kept[line.Ref] = line.Ref != ""
	}
	var out []string
	parents := o.parents()
	unlisted := 0
	for i, line := range o.Lines {
		switch {
		case !isGone[i], kept[line.Ref]: // a control that has only changed is among the new lines
		case len(out) >= goneListed, parents[i] >= 0 && isGone[parents[i]] && !kept[o.Lines[parents[i]].Ref]:
			unlisted++
		default:
			line.Name, line.Value, line.States = text.Clip(line.Name, 60), "", ""
			out = append(out, "- "+line.String())
		}
	}
	if unlisted > 0 {
		out = append(out, fmt.Sprintf("- %d more lines gone", unlisted))
	}
	return out
}
