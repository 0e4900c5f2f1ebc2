package browserpane

import (
	"context"
	"encoding/json"
	"time"

	"porthole/browserpane/engine"
	"porthole/browserpane/inpage"
)

// Audit reads how the settled page is drawn, without its frames. A thorough one also tries the controls that are out
// of view, which the page can notice.
func (pg *Page) Audit(ctx context.Context, thorough bool) (inpage.Audit, error) {
	return read(ctx, pg, func(a *action) (inpage.Audit, error) {
		audit, err := a.scriptWithin(outlinePatience, nil).Audit(thorough)
		for i := range audit.Marks {
			mark := &audit.Marks[i]
			if mark.Label, mark.Text = a.RedactText(mark.Label), a.RedactText(mark.Text); mark.Content != "" {
				mark.Content = a.Redact(mark.Content)
			}
		}
		for i, link := range audit.Links {
			audit.Links[i] = inpage.Link{Path: a.Redact(link.Path), Text: a.RedactText(link.Text)}
		}
		a.redactDefects(audit.Defects)
		return audit, err
	})
}

// AwaitRendering waits for a framework to finish rendering, whatever started that.
func (pg *Page) AwaitRendering(ctx context.Context, limit time.Duration) error {
	_, err := read(ctx, pg, func(a *action) (none struct{}, _ error) {
		return none, a.scriptWithin(outlinePatience, nil).AwaitRendering(limit.Milliseconds())
	})
	return err
}

// Misfits finds where the settled page overflows, or cuts its text off.
func (pg *Page) Misfits(ctx context.Context) ([]inpage.Defect, error) {
	return read(ctx, pg, func(a *action) ([]inpage.Defect, error) {
		defects, err := a.scriptWithin(outlinePatience, nil).Misfits()
		a.redactDefects(defects)
		return defects, err
	})
}

func (a *action) redactDefects(defects []inpage.Defect) {
	for i := range defects {
		defects[i].Label, defects[i].Detail = a.RedactText(defects[i].Label), a.RedactText(defects[i].Detail)
	}
}

// AccessibilityViolations names the rules of axe-core that the settled page breaks. It gives none of the page's text.
func (pg *Page) AccessibilityViolations(ctx context.Context) ([]string, error) {
	return read(ctx, pg, func(a *action) (rules []string, err error) {
		view := locked(a.pane, func() engine.View { return a.tab.view })
		if view == nil {
			return nil, engine.ErrDocumentGone
		}
		err = a.watched(outlinePatience, func(ctx context.Context) error {
			answer, err := view.Call(ctx, `if (location.origin !== arg) return "[]";`+inpage.Axe+"\nreturn findViolations()", a.origin)
			if err != nil {
				return err
			}
			return json.Unmarshal([]byte(answer), &rules)
		})
		return rules, err
	})
}
