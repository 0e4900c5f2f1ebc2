package desktop

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"porthole/app/events"
	"porthole/app/project"
	"porthole/app/store"
)

const maxImageBytes = 20 << 20

var filesDropped = events.NewTopic[[]string]("files.dropped")

// ComposerAPI is the message box.
type ComposerAPI struct{ *shell }

func init() { expose(func(s *shell) any { return &ComposerAPI{s} }) }

// Draft returns what has not been sent in a thread.
func (c *ComposerAPI) Draft(id string) (store.Draft, error) { return c.app.Threads.Draft(id) }

// SetText keeps what the person is typing.
func (c *ComposerAPI) SetText(id, text string) error { return c.app.Threads.SetDraftText(id, text) }

// Send sends text with the draft's attachments.
func (c *ComposerAPI) Send(id, text string) error { return c.app.Threads.Send(id, text) }

// Resume sends the queued messages.
func (c *ComposerAPI) Resume(id string) error { return c.app.Threads.Resume(id) }

// Unqueue takes a message out of the queue and returns its text.
func (c *ComposerAPI) Unqueue(id, messageID string) (string, error) {
	return c.app.Threads.Unqueue(id, messageID)
}

// Detach removes a chip.
func (c *ComposerAPI) Detach(id, attachmentID string) error {
	return c.app.Threads.Detach(id, attachmentID)
}

// SetOption ticks or unticks a chip's option.
func (c *ComposerAPI) SetOption(id, attachmentID string, checked bool) error {
	return c.app.Threads.SetAttachmentOption(id, attachmentID, checked)
}

// CopyForAgent puts an attachment on the clipboard, with its pictures as paths.
func (c *ComposerAPI) CopyForAgent(attachment store.Attachment) error {
	lines := []string{strings.TrimSpace(attachment.Text)}
	for _, picture := range attachment.Pictures {
		lines = append(lines, "Picture: "+c.app.Store.PicturePath(picture))
	}
	return runtime.ClipboardSetText(c.ctx, strings.TrimSpace(strings.Join(lines, "\n")))
}

// Files lists the files that can be mentioned.
func (c *ComposerAPI) Files(ctx context.Context, id string) ([]string, error) {
	thread, err := c.app.Threads.Get(id)
	if err != nil {
		return nil, err
	}
	tree, err := project.Survey(ctx, thread.Folder)
	return slices.Sorted(maps.Keys(tree)), err
}

// ChooseFiles asks for files and attaches them.
func (c *ComposerAPI) ChooseFiles(id string) error {
	paths, err := runtime.OpenMultipleFilesDialog(c.ctx, runtime.OpenDialogOptions{Title: "Attach files"})
	if err != nil {
		return err
	}
	return c.AttachFiles(id, paths)
}

// AttachFiles attaches images as pictures, and other files by their paths.
func (c *ComposerAPI) AttachFiles(id string, paths []string) error {
	var failures []error
	for _, path := range paths {
		if err := c.attachFile(id, path); err != nil {
			failures = append(failures, fmt.Errorf("Cannot attach %s: %w", filepath.Base(path), err))
		}
	}
	return errors.Join(failures...)
}

// PasteImage attaches the clipboard's picture, if it holds one.
func (c *ComposerAPI) PasteImage(id string) error {
	data, err := c.engine.ClipboardImage()
	if err != nil || data == nil {
		return err
	}
	return c.attachImage(id, "Pasted image", data)
}

func (c *ComposerAPI) attachFile(id, path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	isImage := slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp"}, strings.ToLower(filepath.Ext(path)))
	if !isImage || !info.Mode().IsRegular() || info.Size() > maxImageBytes {
		return c.app.Threads.Attach(id, store.Attachment{Kind: "file", Label: info.Name(), Text: "It is at " + path})
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return c.attachImage(id, info.Name(), data)
}

func (c *ComposerAPI) attachImage(id, label string, data []byte) error {
	picture, err := c.app.Store.SavePicture(id, data)
	if err != nil {
		return err
	}
	return c.app.Threads.Attach(id, store.Attachment{Kind: "image", Label: label, Pictures: []string{picture}})
}
