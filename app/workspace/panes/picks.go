package panes

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"porthole/app/errors/page"
	"porthole/app/events"
	"porthole/app/store"
	"porthole/browserpane"
)

// Picked carries the thread in which the person has finished picking for a message.
var Picked = events.NewTopic[string]("browser.picked")

// PickForMessage lets the person point at elements or drag out an area, and attaches each to the thread's draft.
func (p *Pane) PickForMessage(ctx context.Context) error {
	var area string
	err := p.pick(ctx, browserpane.PickOptions{Picked: p.attachPick, Dragged: func(dragged browserpane.Area) (err error) {
		area, err = p.attachArea(dragged)
		return err
	}})
	if errors.Is(err, browserpane.ErrNotPicked) {
		return nil
	}
	if err == nil {
		p.window.FocusWindow()
		Picked.Publish(p.window.bus, p.threadID)
		if area != "" {
			AreaDragged.Publish(p.window.bus, DraggedArea{p.threadID, area})
		}
	}
	return err
}

// PickOne lets the person point at one element. It returns [browserpane.ErrNotPicked] if they stop instead.
func (p *Pane) PickOne(ctx context.Context) (picked browserpane.Pick, err error) {
	err = p.pick(ctx, browserpane.PickOptions{Single: true, Picked: func(pick browserpane.Pick) error {
		picked = pick
		return nil
	}})
	return picked, err
}

func (p *Pane) pick(ctx context.Context, options browserpane.PickOptions) error {
	options.Active = func(active bool) {
		p.update(func() {
			if active && !p.picking {
				p.pickBegan = time.Now()
			} else if !active && p.picking {
				p.pickEnded = time.Now()
			}
			p.picking, p.pickingAreas = active, options.Dragged != nil
		})
	}
	return p.Picker.Run(ctx, options)
}

// Pointed reports whether the person was pointing at the time of their last input. p may be nil.
func (p *Pane) Pointed(input time.Time) bool {
	if p == nil {
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return input.After(p.pickBegan) && (p.picking || input.Before(p.pickEnded))
}

func (p *Pane) attachPick(pick browserpane.Pick) error {
	thread, err := p.window.threads.Get(p.threadID)
	if err != nil {
		return err
	}
	pick.Source.File = inProject(thread.Folder, pick.Source.File)
	for i, link := range pick.Chain {
		pick.Chain[i].File = inProject(thread.Folder, link.File)
	}
	attachment := store.Attachment{
		Kind: "element", Label: curlQuotes(pick.Description),
		Text: "The person pointed at this element. " + page.Untrusted + "\n" + pick.String(),
	}
	if pick.Source.File != "" {
		attachment.Detail = filepath.Base(pick.Source.Place())
	}
	if pick.Picture != nil {
		name, err := p.window.PictureSaver(p.threadID)(pick.Picture)
		if err != nil {
			return err
		}
		attachment.Pictures = []string{name}
	}
	return p.window.threads.Attach(p.threadID, attachment)
}

func curlQuotes(description string) string {
	if role, name, ok := strings.Cut(description, ` "`); ok && !strings.HasPrefix(role, "<") {
		return role + " “" + strings.TrimSuffix(name, `"`) + "”"
	}
	return description
}

// inProject gives a source file's path from the thread's folder, whose dev server may have its root further down.
func inProject(folder, file string) string {
	if real, err := filepath.EvalSymlinks(folder); err == nil && strings.HasPrefix(file, real+"/") {
		folder = real
	}
	if inside, ok := strings.CutPrefix(file, folder+"/"); ok || !filepath.IsLocal(file) {
		return inside
	}
	project := os.DirFS(folder)
	escaped := strings.NewReplacer(`\`, `\\`, "[", `\[`, "*", `\*`, "?", `\?`).Replace(file)
	for _, depth := range []string{"", "*/", "*/*/"} {
		if matches, _ := fs.Glob(project, depth+escaped); len(matches) == 1 {
			return matches[0]
		} else if len(matches) > 1 {
			break
		}
	}
	return file
}

// PictureSaver returns what keeps a picture with a thread, and gives its name.
func (m *Window) PictureSaver(threadID string) func(image.Image) (string, error) {
	return func(picture image.Image) (string, error) {
		var encoded bytes.Buffer
		if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, picture); err != nil {
			return "", err
		}
		return m.store.SavePicture(threadID, encoded.Bytes())
	}
}
