package browserpane

import (
	"context"

	"porthole/browserpane/inpage"
)

// box is the element's place in the top document's viewport.
func (e Element) box() (Box, error) {
	box, err := e.script().Box(e.handle)
	for path := e.path; len(path) > 0 && err == nil; path = path.parent() {
		var at *inpage.Placement
		if at, err = e.action.script(path.parent()).FramePlacement(path.id()); at != nil {
			box = at.Apply(box)
		}
	}
	return box, err
}

// An Inspection describes a target's matches, and the first of them in detail.
type Inspection struct {
	Count int `json:"count"`
	// Matches describes the first few, if there are several.
	Matches []string `json:"matches,omitempty"`
	inpage.Details
}

// Inspect describes a target on the settled page. It does not wait for a match: with none, Count is 0 and Matches
// lists what comes nearest. The first match is passed to OnTarget.
func (pg *Page) Inspect(ctx context.Context, target Target) (Inspection, error) {
	return read(ctx, pg, func(a *action) (in Inspection, err error) {
		found, total, err := a.all(target, inpage.ForRead)
		if in.Count = found.count(); err != nil {
			return in, err
		}
		if in.Count == 0 {
			none := &NoMatchError{Target: target, Count: total}
			_ = a.explain(none)
			in.Matches = none.Nearest
			return a.redactInspection(in), nil
		}
		e, err := a.element(found)
		if err != nil {
			return in, err
		}
		if in.Count > 1 {
			in.Matches = a.ambiguous(target, found).Matches
		}
		if in.Details, err = e.script().Inspect(e.handle); err == nil {
			in.Box, err = e.box()
			a.resolved(e)
		}
		return a.redactInspection(in), err
	})
}

func (g *Guard) redactInspection(in Inspection) Inspection {
	texts := []*string{&in.Description, &in.Text, &in.Value}
	for i := range in.Matches {
		texts = append(texts, &in.Matches[i])
	}
	for i := range in.Options {
		texts = append(texts, &in.Options[i].Label, &in.Options[i].Value)
	}
	for _, text := range texts {
		*text = g.RedactText(*text)
	}
	for name, value := range in.Styles {
		in.Styles[name] = g.RedactText(value)
	}
	in.HTML = g.Redact(in.HTML)
	return in
}

// Fields reads the values or texts of each name's CSS selector, up to 200 of each.
func (pg *Page) Fields(ctx context.Context, selectors map[string]string) (map[string][]string, error) {
	return read(ctx, pg, func(a *action) (map[string][]string, error) {
		paths, err := a.localFrames(nil)
		if err != nil {
			return nil, err
		}
		all := map[string][]string{}
		for _, path := range paths {
			values, err := a.script(path).ReadFields(selectors)
			if err != nil {
				return nil, err
			}
			for name, list := range values {
				all[name] = append([]string{}, all[name]...)
				for _, value := range list {
					all[name] = append(all[name], a.RedactText(value))
				}
			}
		}
		return all, nil
	})
}

// FrameInfo describes a frame. One that is not local is known by its origin alone.
type FrameInfo struct {
	Depth int    `json:"depth"`
	URL   string `json:"url"`
	Local bool   `json:"local"`
}

// Frames lists the page and the frames in it.
func (pg *Page) Frames(ctx context.Context) ([]FrameInfo, error) {
	return read(ctx, pg, func(a *action) ([]FrameInfo, error) {
		return a.describeFrames(nil, []FrameInfo{{URL: a.location(), Local: true}})
	})
}

func (a *action) describeFrames(path framePath, list []FrameInfo) ([]FrameInfo, error) {
	ids, err := a.script(path).FrameIds()
	for _, id := range ids {
		address := locked(a.pane, func() string {
			if f := a.tab.frames[id]; f != nil {
				return f.url
			}
			return ""
		})
		if address == "" || err != nil {
			continue
		}
		if a.checkFrame(id) != nil {
			list = append(list, FrameInfo{Depth: len(path) + 1, URL: originOf(address)})
			continue
		}
		list, err = a.describeFrames(path.child(id), append(list, FrameInfo{len(path) + 1, a.Redact(address), true}))
	}
	return list, err
}
