package draft

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"porthole/journeys"
)

// riskyWord is tried at the start of each word, which is many times faster than a search. Every step has the whole trail judged.
var riskyWord = regexp.MustCompile(`(?i)^(` +
	`delete|remove|destroy|erase|wipe|purge|revoke|deactivate|terminate|unsubscribe|empty (the )?(trash|bin)|` +
	`(cancel|close) (my |the |this |your )?(order|account|subscription|booking|plan)|` +
	`pay|buy|purchase|charge|refund|donate|transfer|withdraw|order now|` +
	`(place|confirm|complete|submit) (my |the |your )?(order|payment|purchase)|` +
	`löschen|entfernen|bezahlen|kaufen|supprimer|payer|acheter|eliminar|borrar|excluir|pagar|comprar|` +
	`elimina|paga|acquista|verwijderen|betalen|slett|betal|удалить|оплатить|купить` +
	`)($|[^\pL])`)

// These are written without spaces around them.
var riskyAnywhere = []string{"削除", "支払", "購入", "删除", "支付", "购买", "삭제", "결제"}

// risky reports whether an item destroys or pays, going by its wording and the requests that it made.
// When a dialog confirms it, the step that opens the dialog takes the gate.
func risky(items []Item, i int) bool {
	item := items[i]
	switch item.Step.Action {
	case journeys.Click, journeys.Press, journeys.Drag:
	default:
		return false
	}
	wording := item.Wording + "\n" + item.Step.Name + "\n" + item.Step.Label + "\n" + item.Step.TestID
	destroys := item.Destroys
	if i+1 < len(items) && items[i+1].Step.Action == journeys.Dialog {
		answer := items[i+1]
		if answer.Step.Accept != nil && !*answer.Step.Accept {
			return false
		}
		wording, destroys = wording+"\n"+answer.Wording, destroys || answer.Destroys
	}
	return destroys || SoundsRisky(wording)
}

// Risky reports whether item i, counted from 0, destroys or pays.
func (d Draft) Risky(i int) bool { return risky(d.Items, i) }

// SoundsRisky reports whether a control's words say that it destroys or pays.
func SoundsRisky(wording string) bool {
	inWord := false
	for at, letter := range wording {
		if !inWord && unicode.IsLetter(letter) && riskyWord.MatchString(wording[at:]) {
			return true
		}
		inWord = unicode.IsLetter(letter)
	}
	return slices.ContainsFunc(riskyAnywhere, func(word string) bool { return strings.Contains(wording, word) })
}

// Effect is item i with the requests of the dialog that it opened, if any.
func (d Draft) Effect(i int) Item {
	item := d.Items[i]
	if i+1 < len(d.Items) && d.Items[i+1].Step.Action == journeys.Dialog {
		item.Requests, item.Writes = item.Requests || d.Items[i+1].Requests, item.Writes || d.Items[i+1].Writes
	}
	return item
}
