package browserpane

import (
	"context"
	"slices"
	"strings"
	"time"

	"porthole/browserpane/inpage"
	"porthole/browserpane/outline"
	"porthole/internal/text"
)

// Reading a page of a hundred thousand elements takes seconds.
const outlinePatience = time.Minute

// Outline reads the settled page, or the part of it that scope matches.
func (pg *Page) Outline(ctx context.Context, scope Target) (*outline.Outline, error) {
	return pg.outline(ctx, scope, false)
}

// Reread is Outline for an agent's next look. Of a long list in the whole page, it reads only the items that may have changed.
func (pg *Page) Reread(ctx context.Context, scope Target) (*outline.Outline, error) {
	return pg.outline(ctx, scope, true)
}

func (pg *Page) outline(ctx context.Context, scope Target, reuse bool) (*outline.Outline, error) {
	return read(ctx, pg, func(a *action) (*outline.Outline, error) {
		root := Element{action: a}
		if !scope.Empty() {
			var err error
			if root, err = a.one(scope, inpage.ForInput); err != nil {
				return nil, err
			}
		}
		o := &outline.Outline{}
		if err := a.readLines(o, root, 0, reuse); err != nil {
			return nil, err
		}
		if len(root.path) > 0 {
			state := a.State()
			o.URL, o.Title = state.URL, state.Title
		}
		a.redactLines(o.Lines)
		return o, nil
	})
}

// readLines adds a frame's lines, with those of its local frames in their places.
func (a *action) readLines(o *outline.Outline, root Element, depth int, reuse bool) error {
	reply, err := a.readFrame(root, reuse)
	if err != nil {
		return err
	}
	if depth == 0 {
		o.Document, o.URL, o.Title = reply.Document, text.Cut(a.Redact(reply.URL), 1000), text.Cut(a.RedactText(reply.Title), 300)
		o.Scrolled, o.Scrollable = reply.Scrolled, reply.Scrollable
	}
	o.Lines = slices.Grow(o.Lines, len(reply.Lines))
	for _, l := range reply.Lines {
		line := outline.Line{Depth: depth + l.Depth, Role: text.Cut(l.Role, 40), Name: l.Name, Ref: l.Ref, Value: l.Value, States: l.States, InView: l.InView == 1}
		if l.Frame == "" {
			o.Lines = append(o.Lines, line)
			continue
		}
		refusal := a.checkFrame(l.Frame)
		if refusal != nil {
			line.States = "(not local, or not loaded: opaque)"
		}
		o.Lines = append(o.Lines, line)
		if refusal == nil {
			start := len(o.Lines)
			if err := a.readLines(o, Element{action: a, path: root.path.child(l.Frame)}, line.Depth+1, reuse); err != nil && !isGone(err) {
				return err
			}
			for i := start; i < len(o.Lines); i++ {
				o.Lines[i].InView = o.Lines[i].InView && line.InView
			}
		}
	}
	return nil
}

func (a *action) readFrame(root Element, reuse bool) (inpage.Outline, error) {
	script := a.scriptWithin(outlinePatience, root.path)
	switch {
	case !reuse || root.handle != 0:
		return script.Outline(root.handle)
	case len(root.path) > 0:
		return script.Reread(0)
	}
	held := locked(a.pane, func() inpage.Outline { return a.tab.lastReading })
	reply, err := script.Reread(held.Reading)
	if err != nil {
		return reply, err
	}
	lines := make([]inpage.Line, 0, len(held.Lines))
	for _, line := range reply.Lines {
		if run := line.Same; run != nil {
			lines = append(lines, held.Lines[run.From:run.From+run.Count]...)
		} else {
			lines = append(lines, line)
		}
	}
	reply.Lines = lines
	a.pane.mu.Lock()
	defer a.pane.mu.Unlock()
	a.tab.lastReading = reply
	return reply, nil
}

// redactLines searches all the text at once, since a large page has too many lines to search each for every secret.
func (a *action) redactLines(lines []outline.Line) {
	var all strings.Builder
	for _, line := range lines {
		all.WriteString(line.Name + "\n" + line.Value + "\n" + line.States + "\n")
	}
	if text := all.String(); a.RedactText(text) == text {
		return
	}
	for i := range lines {
		line := &lines[i]
		line.Name, line.Value, line.States = a.RedactText(line.Name), a.RedactText(line.Value), a.RedactText(line.States)
	}
}
