package threads

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"porthole/app/store"
)

const maxMessageBytes = 1 << 20

// Send sends text with the draft's attachments. It waits in the queue while the agent is busy, and cuts short what
// runs after a turn. Once Send has returned, the message is stored.
func (s *Service) Send(threadID, text string) error {
	if len(text) > maxMessageBytes {
		return errors.New("A message can hold up to 1 MB of text. Put the rest in a file and mention that.")
	}
	draft, err := s.Draft(threadID)
	if err != nil {
		return err
	}
	if text = strings.TrimSpace(text); text == "" && len(draft.Attachments) == 0 {
		return errors.New("There is nothing to send.")
	}
	message := Message{ID: store.NewID(), Text: text, Attachments: draft.Attachments}
	return s.send(threadID, message, func(d *store.Draft) { clearSent(d, message) })
}

// SendReadyMade sends a message that the person asked for with a button, and leaves what they are writing as it is.
func (s *Service) SendReadyMade(threadID, text string, attachments ...store.Attachment) error {
	return s.send(threadID, Message{ID: store.NewID(), Text: text, Attachments: attachments}, func(*store.Draft) {})
}

func (s *Service) send(threadID string, message Message, onSent func(*store.Draft)) error {
	thread, err := s.Get(threadID)
	if err != nil {
		return err
	}
	if thread.Kind == store.Terminal {
		return s.sendToTerminal(threadID, message, onSent)
	}
	err = s.editDraft(threadID, func(d *store.Draft) {
		onSent(d)
		d.Queue = append(slices.DeleteFunc(d.Queue, isAutomatic), message)
	})
	if err != nil {
		return notSent(err)
	}
	return s.Resume(threadID)
}

func notSent(err error) error {
	if errors.Is(err, store.ErrFull) {
		return fmt.Errorf("The message was not sent: %w. Free some space, then send it again.", err)
	}
	return fmt.Errorf("The message was not sent, since Porthole could not save it: %w", err)
}

func isAutomatic(message Message) bool { return message.Automatic }

func clearSent(draft *store.Draft, sent Message) {
	draft.Text = ""
	draft.Attachments = slices.DeleteFunc(draft.Attachments, func(a store.Attachment) bool {
		return slices.ContainsFunc(sent.Attachments, func(b store.Attachment) bool { return a.ID == b.ID })
	})
}

func (s *Service) sendToTerminal(threadID string, message Message, onSent func(*store.Draft)) error {
	deliver := s.currentHooks().terminalMessage
	if deliver == nil {
		return errors.New("No agent is connected to this thread.")
	}
	if err := deliver(threadID, message); err != nil {
		return notSent(err)
	}
	err := s.editDraft(threadID, onSent)
	if err == nil {
		_, err = MessageCard.Post(s, threadID, message)
	}
	if err != nil {
		return fmt.Errorf("The agent will get the message, so do not send it again. It could not be added to the conversation: %w", err)
	}
	return nil
}

// SendAutomatic queues a message of Porthole's own, to go as soon as the present turn is over. If the person has a
// message waiting, that comes first and takes the attachments along, each after the preface.
func (s *Service) SendAutomatic(threadID, text, preface string, attachments ...store.Attachment) (withPersons bool, err error) {
	var draft store.Draft
	err = s.change(threadID, func(l *liveThread) (err error) {
		if l.saved.Kind == store.Terminal {
			return errors.New("an agent in a terminal takes no automatic messages")
		}
		if l.turn != nil && l.turn.ctx.Err() != nil {
			return errors.New("the person has stopped the turn")
		}
		if draft, err = s.store.Draft(threadID); err != nil {
			return err
		}
		if withPersons = len(draft.Queue) > 0; withPersons {
			for _, attachment := range attachments {
				attachment.Text = preface + attachment.Text
				draft.Queue[0].Attachments = append(draft.Queue[0].Attachments, attachment)
			}
		} else {
			draft.Queue = []Message{{ID: store.NewID(), Text: text, Attachments: attachments, Automatic: true}}
		}
		draft.Revision++
		if err := s.store.SaveDraft(threadID, draft); err != nil {
			return err
		}
		l.held = l.held && withPersons
		s.startWorker(l, nil)
		return nil
	})
	if err == nil {
		DraftChanged.Publish(s.bus, DraftChange{threadID, draft})
	}
	return withPersons, err
}

// Resume sends the queued messages, which are held after Stop, a failure or a restart.
func (s *Service) Resume(threadID string) error {
	return s.change(threadID, func(l *liveThread) error {
		if l.testing() {
			l.turn.cancel()
		}
		l.held = false
		s.startWorker(l, nil)
		return nil
	})
}

// Unqueue takes a message out of the queue and returns its text. Its attachments go back to the draft.
func (s *Service) Unqueue(threadID, messageID string) (text string, err error) {
	err = s.editDraft(threadID, func(d *store.Draft) {
		if i := slices.IndexFunc(d.Queue, func(m Message) bool { return m.ID == messageID }); i >= 0 {
			text = d.Queue[i].Text
			d.Attachments = append(d.Attachments, d.Queue[i].Attachments...)
			d.Queue = slices.Delete(d.Queue, i, i+1)
		}
	})
	return text, err
}

// Retry sends the last message again, to a freshly started agent.
func (s *Service) Retry(threadID string) error {
	entry, err := s.store.LastEntry(threadID, MessageCard.kind)
	if err != nil {
		return err
	}
	message, _ := MessageCard.Read(entry)
	s.Stop(threadID)
	s.stopAgent(threadID)
	message.ID = store.NewID()
	if err := s.editDraft(threadID, func(d *store.Draft) { d.Queue = slices.Insert(d.Queue, 0, message) }); err != nil {
		return err
	}
	return s.Resume(threadID)
}
