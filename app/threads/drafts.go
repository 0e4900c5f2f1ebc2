package threads

import (
	"slices"

	"porthole/app/events"
	"porthole/app/store"
)

// DraftChange is a thread's draft after a change.
type DraftChange struct {
	ThreadID string      `json:"threadId"`
	Draft    store.Draft `json:"draft"`
}

// DraftChanged is published when a draft's attachments or queue change.
var DraftChanged = events.NewTopic[DraftChange]("draft.changed")

// Draft returns what has not been sent in a thread.
func (s *Service) Draft(threadID string) (store.Draft, error) { return s.store.Draft(threadID) }

// SetDraftText keeps what the person is typing.
func (s *Service) SetDraftText(threadID, text string) error {
	_, err := s.saveDraft(threadID, func(d *store.Draft) { d.Text = text })
	return err
}

// Attach adds a chip to the message that the person is writing.
func (s *Service) Attach(threadID string, attachment store.Attachment) error {
	attachment.ID = store.NewID()
	return s.editDraft(threadID, func(d *store.Draft) { d.Attachments = append(d.Attachments, attachment) })
}

// EditAttachments replaces a draft's chips with what edit makes of them.
func (s *Service) EditAttachments(threadID string, edit func([]store.Attachment) []store.Attachment) error {
	return s.editDraft(threadID, func(d *store.Draft) { d.Attachments = edit(d.Attachments) })
}

// Detach removes a chip.
func (s *Service) Detach(threadID, attachmentID string) error {
	return s.editDraft(threadID, func(d *store.Draft) {
		d.Attachments = slices.DeleteFunc(d.Attachments, func(a store.Attachment) bool { return a.ID == attachmentID })
	})
}

// SetAttachmentOption ticks or unticks a chip's option.
func (s *Service) SetAttachmentOption(threadID, attachmentID string, checked bool) error {
	return s.editDraft(threadID, func(d *store.Draft) {
		for _, attachment := range d.Attachments {
			if attachment.ID == attachmentID && attachment.Option != nil {
				attachment.Option.Checked = checked
			}
		}
	})
}

// TakeAttachments removes and returns a draft's chips.
func (s *Service) TakeAttachments(threadID string) ([]store.Attachment, error) {
	var taken []store.Attachment
	if err := s.editDraft(threadID, func(d *store.Draft) { taken, d.Attachments = d.Attachments, nil }); err != nil {
		return nil, err
	}
	return taken, nil
}

func (s *Service) editDraft(threadID string, apply func(*store.Draft)) error {
	draft, err := s.saveDraft(threadID, apply)
	if err == nil {
		DraftChanged.Publish(s.bus, DraftChange{threadID, draft})
	}
	return err
}

func (s *Service) saveDraft(threadID string, apply func(*store.Draft)) (draft store.Draft, err error) {
	err = s.with(threadID, func(*liveThread) error {
		if draft, err = s.store.Draft(threadID); err != nil {
			return err
		}
		apply(&draft)
		draft.Revision++
		return s.store.SaveDraft(threadID, draft)
	})
	return draft, err
}
