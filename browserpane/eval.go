package browserpane

import (
	"context"
	"errors"
	"time"
)

// Eval runs a script in the page's own world, where it can read passwords. Known secrets are removed from its result.
func (pg *Page) Eval(ctx context.Context, source string) (text string, effect Effect, err error) {
	effect, err = pg.do(ctx, func(a *action) error {
		if err := a.retry(a.script(nil).Begin); err != nil {
			return err
		}
		a.beginInput()
		a.pane.rearrange(func() { a.tab.activeUntil = time.Now().Add(activation) })
		a.sent = true
		result, err := a.script(nil).Evaluate(source)
		if _, dialog := errors.AsType[*DialogError](err); err != nil && !dialog && !isGone(err) {
			return err
		}
		if err := a.settle(nil, 0); err != nil {
			return err
		}
		if text = a.Redact(result.Text); result.Failed {
			return &RefusedError{Reason: "the script threw " + text, Advice: "correct the script"}
		}
		return nil
	})
	return text, effect, err
}
