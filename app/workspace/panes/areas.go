package panes

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"porthole/app/errors/page"
	"porthole/app/events"
	"porthole/app/store"
	"porthole/browserpane"
	"porthole/internal/text"
)

// AreaDragged carries an area that has just been added to a thread's draft, for the person to draw on.
var AreaDragged = events.NewTopic[DraggedArea]("browser.areaDragged")

// A DraggedArea names an attachment.
type DraggedArea struct {
	ThreadID     string `json:"threadId"`
	AttachmentID string `json:"attachmentId"`
}

// A Spot is a point of an area. X and Y run from 0 to 1.
type Spot struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// A Mark is a note at a spot, or an arrow to it.
type Mark struct {
	From *Spot  `json:"from,omitempty"`
	To   Spot   `json:"to"`
	Note string `json:"note"`
}

// A Drawing is an area's picture as it was taken, and what the person has drawn on it.
type Drawing struct {
	Picture string `json:"picture"`
	Marks   []Mark `json:"marks"`
}

// keptArea is an attachment's data, from which its text is written anew after each drawing.
type keptArea struct {
	Drawing
	Text     string          `json:"text"`
	Box      browserpane.Box `json:"box"`
	Elements []keptElement   `json:"elements"`
}

type keptElement struct {
	Box  browserpane.Box `json:"box"`
	Text string          `json:"text"`
}

func (p *Pane) attachArea(area browserpane.Area) (id string, err error) {
	thread, err := p.window.threads.Get(p.threadID)
	if err != nil {
		return "", err
	}
	kept := keptArea{Box: area.Box}
	area.Around.Source.File = inProject(thread.Folder, area.Around.Source.File)
	for i := range area.Inside {
		element := &area.Inside[i]
		element.Source.File = inProject(thread.Folder, element.Source.File)
		kept.Elements = append(kept.Elements, keptElement{element.Box, element.String()})
	}
	kept.Text = area.String()
	if kept.Picture, err = p.window.PictureSaver(p.threadID)(area.Picture); err != nil {
		return "", err
	}
	attachment := store.Attachment{ID: store.NewID(), Kind: "area", Label: fmt.Sprintf("Area %.0f × %.0f", area.Box.Width, area.Box.Height)}
	kept.writeTo(&attachment, kept.Picture)
	return attachment.ID, p.window.threads.EditAttachments(p.threadID, func(all []store.Attachment) []store.Attachment { return append(all, attachment) })
}

// writeTo puts the person's own words first, and all that comes from the page after the warning.
func (a keptArea) writeTo(attachment *store.Attachment, picture string) {
	var notes, places strings.Builder
	for i, mark := range a.Marks {
		kind, place := "note", "at "+a.describe(mark.To)
		if mark.From != nil {
			kind, place = "arrow", "from "+a.describe(*mark.From)+" to "+a.describe(mark.To)
		}
		fmt.Fprintf(&notes, "%s\n", strings.TrimSuffix(fmt.Sprintf("  %s %d: %s", kind, i+1, text.Collapse(mark.Note)), ": "))
		fmt.Fprintf(&places, "%s %d is %s\n", kind, i+1, place)
	}
	attachment.Text, attachment.Detail = "The person marked this area of the page.", ""
	if len(a.Marks) > 0 {
		attachment.Text += " They drew on its picture, in pink:\n" + notes.String()
		attachment.Detail = text.Plural(len(a.Marks), "mark")
	} else {
		attachment.Text += " "
	}
	attachment.Text += page.Untrusted + "\n" + places.String() + a.Text
	attachment.Pictures = []string{picture}
	attachment.Data, _ = json.Marshal(a) // its numbers came from JSON
}

// describe gives a spot in the page's viewport, with the smallest element that is there.
func (a keptArea) describe(spot Spot) string {
	x, y := a.Box.X+spot.X*a.Box.Width, a.Box.Y+spot.Y*a.Box.Height
	place := fmt.Sprintf("%.0f, %.0f", x, y)
	there := slices.DeleteFunc(slices.Clone(a.Elements), func(e keptElement) bool {
		return x < e.Box.X || y < e.Box.Y || x > e.Box.X+e.Box.Width || y > e.Box.Y+e.Box.Height
	})
	if len(there) == 0 {
		return place
	}
	return place + " on " + slices.MinFunc(there, func(a, b keptElement) int { return int(a.Box.Width*a.Box.Height - b.Box.Width*b.Box.Height) }).Text
}

func (p *Pane) area(attachmentID string) (area keptArea, err error) {
	draft, err := p.window.threads.Draft(p.threadID)
	if err != nil {
		return area, err
	}
	i := slices.IndexFunc(draft.Attachments, func(a store.Attachment) bool { return a.ID == attachmentID })
	if i < 0 {
		return area, errors.New("That area is no longer in the message.")
	}
	err = json.Unmarshal(draft.Attachments[i].Data, &area)
	return area, err
}

// Drawing returns that of an area in the thread's draft.
func (p *Pane) Drawing(attachmentID string) (Drawing, error) {
	area, err := p.area(attachmentID)
	return area.Drawing, err
}

// Draw replaces an area's marks. drawn is its picture with them.
func (p *Pane) Draw(attachmentID string, marks []Mark, drawn []byte) error {
	area, err := p.area(attachmentID)
	if err != nil {
		return err
	}
	picture, err := p.window.store.SavePicture(p.threadID, drawn)
	if err != nil {
		return err
	}
	area.Marks = marks
	return p.window.threads.EditAttachments(p.threadID, func(all []store.Attachment) []store.Attachment {
		for i := range all {
			if all[i].ID == attachmentID {
				area.writeTo(&all[i], picture)
			}
		}
		return all
	})
}
