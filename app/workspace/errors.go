package workspace

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"porthole/app/afterturn"
	"porthole/app/errors/page"
	"porthole/app/errors/server"
	"porthole/app/events"
	"porthole/app/store"
	"porthole/browserpane"
	"porthole/browserpane/history"
)

// ErrorsChanged carries a thread whose pending errors have changed.
var ErrorsChanged = events.NewTopic[string]("pageerrors.changed")

func (t *Thread) errorsChanged() { ErrorsChanged.Publish(t.shared.options.Bus, t.ID) }

func (t *Thread) collectErrors(pane *browserpane.Pane, change browserpane.Change) {
	if t.pageErrors.Observe(pane, change) {
		t.errorsChanged()
	}
	if change.Kind == browserpane.RequestChanged && change.Seq != 0 {
		request, _ := pane.RawRequest(change.Seq)
		t.recordServerError(request)
	}
}

func (t *Thread) recordServerError(request history.Request) {
	if t.ServerErrors.Record(request) {
		t.errorsChanged()
	}
}

// serverSide gives the server's side of one of the pane's requests.
func (t *Thread) serverSide(ctx context.Context, shown history.Request) string {
	if pane := t.OpenPane(); pane != nil {
		if request, _ := pane.RawRequest(shown.Seq); request.RequestHeaders != nil {
			return strings.TrimSpace(t.ServerErrors.ServerSide(ctx, request))
		}
	}
	return ""
}

// PendingErrors lists the page's and the server's errors that the person has not dealt with.
func (t *Thread) PendingErrors() []page.Summary {
	return slices.DeleteFunc(append(t.pageErrors.Pending(), t.ServerErrors.Pending()...), func(e page.Summary) bool { return t.isMuted(e.Label) })
}

// DismissErrors drops them.
func (t *Thread) DismissErrors() {
	t.pageErrors.Dismiss()
	t.ServerErrors.Dismiss()
	t.errorsChanged()
}

// dismissTold drops those that have gone back to the agent. If its fix fails, they come again.
func (t *Thread) dismissTold(faults []afterturn.Fault) {
	told := func(label string) bool {
		// A fault gives each error after a title, and at more length than its label.
		start := ": " + strings.TrimSuffix(label, "…")
		return label != "" && slices.ContainsFunc(faults, func(f afterturn.Fault) bool { return strings.Contains(f.Text, start) })
	}
	t.pageErrors.DismissIf(told)
	t.ServerErrors.DismissIf(told)
	t.errorsChanged()
}

// AttachErrors moves them to the thread's draft, each server error with an offer to resend it.
func (t *Thread) AttachErrors(ctx context.Context) error {
	defer t.errorsChanged()
	err := t.pageErrors.Take(func(label, detail, text string) error {
		return t.threads.Attach(t.ID, store.Attachment{Kind: "error", Label: label, Detail: detail, Text: text})
	})
	if err != nil {
		return err
	}
	t.ServerErrors.DismissIf(t.isMuted)
	for _, explained := range t.ServerErrors.Take(ctx) {
		attachment := store.Attachment{Kind: "error", Label: explained.Label, Text: explained.Text}
		if explained.Reference.Failure != "" {
			attachment.Data, _ = json.Marshal(explained.Reference)
			attachment.Option = &store.AttachmentOption{Label: "Resend after the turn", Checked: true}
		}
		if err := t.threads.Attach(t.ID, attachment); err != nil {
			return err
		}
	}
	return nil
}

// MessageSent has the requests that the person left ticked in a message sent again after the turn.
func (t *Thread) MessageSent(message store.Message) {
	var ticked []server.Reference
	for _, attachment := range message.Attachments {
		var ref server.Reference
		if attachment.Option != nil && attachment.Option.Checked && json.Unmarshal(attachment.Data, &ref) == nil && ref.Failure != "" {
			ticked = append(ticked, ref)
		}
	}
	t.AfterTurn.Resend(ticked)
}
