package browserpane

import "context"

// A Box is in the viewport's CSS pixels.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// A placement says where a frame's viewport lies in its parent's.
type placement struct{ X, Y, ScaleX, ScaleY float64 }

func (p placement) apply(b Box) Box {
	return Box{p.X + b.X*p.ScaleX, p.Y + b.Y*p.ScaleY, b.Width * p.ScaleX, b.Height * p.ScaleY}
}

// box is the element's place in the top document's viewport.
func (e Element) box() (Box, error) {
	var box Box
	err := e.call("box", e.handle, &box)
	for path := e.path; len(path) > 0 && err == nil; path = path.parent() {
		var at placement
		err = e.action.call(path.parent(), "framePlacement", path.id(), &at)
		box = at.apply(box)
	}
	return box, err
}

// An Inspection describes a target's matches, and the first of them in detail.
type Inspection struct {
	Count int `json:"count"`
	// Matches describes the first few, if there are several.
	Matches []string `json:"matches,omitempty"`

	Description string            `json:"description"`
	Ref         string            `json:"ref"`
	Box         Box               `json:"box"`
	Text        string            `json:"text,omitempty"`
	Value       string            `json:"value,omitempty"`
	Password    bool              `json:"password,omitempty"`
	Styles      map[string]string `json:"styles"`
	HTML        string            `json:"html"`
	Options     []Option          `json:"options,omitempty"`
}

// An Option is one of a select's.
type Option struct {
	Label    string `json:"label"`
	Value    string `json:"value"`
	Selected bool   `json:"selected,omitempty"`
	Disabled bool   `json:"disabled,omitempty"`
}

// Inspect describes a target on the settled page. It does not wait for a match: with none, Count is 0 and Matches
// lists what comes nearest. The first match is passed to OnTarget.
func (pg *Page) Inspect(ctx context.Context, target Target) (Inspection, error) {
	return read(ctx, pg, func(a *action) (in Inspection, err error) {
		found, total, err := a.all(target, forCheck)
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
		if err = e.call("inspect", e.handle, &in); err == nil {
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
			var values map[string][]string
			if err := a.call(path, "readFields", selectors, &values); err != nil {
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
	var ids []string
	err := a.call(path, "frameIds", nil, &ids)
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
