package workbench

import (
	"context"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"porthole/browserpane"
	"porthole/browserpane/redact"
	"porthole/journeys"
	"porthole/journeys/draft"
	"porthole/journeys/secrets"
)

// withoutSecrets turns an item whose text is all literal into one that may be stored.
func (w *Workbench) withoutSecrets(ctx context.Context, guard *browserpane.Guard, item draft.Item, subject browserpane.Description) draft.Item {
	step, value := item.Step, item.Step.Val()
	enters := value != "" && (step.Enters() || step.Action == journeys.Dialog)
	var credential journeys.Credential
	switch {
	case enters && subject.OneTimeCode:
		credential = journeys.Credential{Kind: journeys.Ask, Name: "CODE"}
		item.Warning = "the code is asked of the person in each run; with the TOTP key as a secret, use {{totp.NAME}}"
	case step.Action == journeys.Open && value != "", enters && (subject.Password || value != redact.Hidden && guard.RedactText(value) == redact.Hidden):
		credential = journeys.Credential{Kind: journeys.Secret, Name: w.nameSecret(ctx, "PASSWORD", value)}
	case step.Action == journeys.Press && subject.Password && journeys.SpellsText(step.Keys):
		step.Keys, item.Warning = "End", "keys pressed in a password field are not recorded; fill it instead"
	}
	if credential.Name != "" {
		step.Value = nil
	}
	item.Step = step.Literal()
	item.SecretsAsParams(guard.RedactAddress, guard.RedactText)
	if step.Action == journeys.Open {
		w.keepAccessTokens(ctx, &item, step.URL)
	}
	if credential.Name != "" {
		item.Step.Value = new(credential.String())
	}
	item.Page, item.Wording, item.Step.Note = guard.RedactAddress(item.Page), guard.RedactText(item.Wording), guard.RedactText(step.Note)
	return item
}

// keepAccessTokens makes secrets of the tokens in an address, where they let one into the app. One that follows an input
// may have been made by it, as that of a reset link is, and stays a parameter unless it is a secret already.
func (w *Workbench) keepAccessTokens(ctx context.Context, item *draft.Item, address string) {
	parsed, err := url.Parse(address)
	if err != nil {
		return
	}
	w.mu.Lock()
	first := !journeys.Any(w.draft.Steps(), journeys.Step.Asks)
	known := slices.Collect(maps.Values(w.typed))
	w.mu.Unlock()
	var left []string
	for _, param := range item.Params {
		values := parsed.Query()[param]
		whole := regexp.MustCompile(`([?&]` + regexp.QuoteMeta(param) + `=)` + regexp.QuoteMeta("{{"+param+"}}") + `([&#]|$)`)
		if len(values) != 1 || strings.Contains(values[0], redact.Hidden) || !whole.MatchString(item.Step.URL) ||
			!first && !slices.Contains(known, values[0]) {
			left = append(left, param)
			continue
		}
		name := w.nameSecret(ctx, strings.ToUpper(strings.ReplaceAll(param, "-", "_")), values[0])
		item.Step.URL = whole.ReplaceAllString(item.Step.URL, "${1}"+journeys.Credential{Kind: journeys.Secret, Name: name}.String()+"${2}")
	}
	if len(left) < len(item.Params) {
		item.SetSecretParams(left)
	}
}

// uses reports whether any of the steps needs a secret.
func uses(steps []journeys.Step, name string) bool {
	return journeys.Any(steps, func(s journeys.Step) bool {
		return slices.Contains(s.Credentials(), journeys.Credential{Kind: journeys.Secret, Name: name})
	})
}

// holdsSecret reports whether a step spells out a secret. Such a check is not kept: with an empty parameter in the
// secret's place, it could pass wrongly.
func holdsSecret(guard *browserpane.Guard, step journeys.Step) bool {
	_, params := step.SecretsAsParams(guard.RedactAddress, guard.RedactText)
	return len(params) > 0
}

// withoutSecretTargets drops the targets that hold a secret, unless no other is left.
func withoutSecretTargets(guard *browserpane.Guard, d browserpane.Description) browserpane.Description {
	public := slices.DeleteFunc(slices.Clone(d.Targets), func(t browserpane.Durable) bool { return holdsSecret(guard, journeys.Step{Target: t.Target}) })
	if len(public) > 0 {
		d.Targets = public
	}
	return d
}

// nameSecret finds the name that a secret already has, or else the first that is free.
func (w *Workbench) nameSecret(ctx context.Context, base, value string) string {
	for n := 1; ; n++ {
		name := secrets.Numbered(base, n)
		stored, _ := w.config.Secrets.Get(ctx, name) // one that cannot be read is as good as free
		w.mu.Lock()
		typed := w.typed[name]
		inUse := uses(w.draft.Steps(), name)
		fits := typed == value || stored == value && (typed == "" || !inUse) || stored == "" && !inUse
		if fits {
			w.typed[name] = value
		}
		w.mu.Unlock()
		if fits {
			return name
		}
	}
}
