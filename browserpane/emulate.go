package browserpane

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // containers often have no time zones

	"golang.org/x/text/language"

	"porthole/browserpane/inpage"
)

// Emulation is what a pane's pages are made to believe of the device.
type Emulation struct{ page inpage.Emulation }

// Unemulated is the value that ends the emulation of one setting.
const Unemulated = "system"

// EmulateOptions are the settings of an emulate step, as written. An empty one stays as it is.
type EmulateOptions struct {
	ColorScheme, ReducedMotion, Locale, Timezone, Time, Location string
	Touch                                                        *bool
}

// Emulate changes what the pane's pages believe, from their next load.
func (pg *Page) Emulate(ctx context.Context, options EmulateOptions) (Effect, error) {
	return pg.do(ctx, func(a *action) error {
		p := a.pane
		before := locked(p, func() Emulation { return p.overrides.emulation })
		next, err := before.with(options, time.Now())
		if err != nil {
			return err
		}
		p.changeOverrides(func(o *overrides) { o.emulation = next })
		a.effect.Changed = true
		if !isBlank(a.rawAddress()) {
			a.effect.Note = "it holds from the next load; reload or open a page"
		}
		if next.page.Locale == before.page.Locale {
			return nil
		}
		profile, err := p.currentProfile()
		if err != nil {
			return err
		}
		// The engine does not know that Accept-Language has changed.
		return profile.session.ClearCache(a.ctx)
	})
}

// Validate reports a setting that cannot be read.
func (o EmulateOptions) Validate() error {
	_, err := Emulation{}.with(o, time.Now())
	return err
}

func (e Emulation) with(o EmulateOptions, now time.Time) (_ Emulation, failure error) {
	set := func(field *string, written string, parse func(string) (string, error)) {
		var err error
		if written = strings.TrimSpace(written); strings.EqualFold(written, Unemulated) {
			*field = ""
		} else if written != "" {
			*field, err = parse(written)
		}
		failure = cmp.Or(failure, err)
	}
	page := &e.page
	set(&page.ColorScheme, o.ColorScheme, oneOf("colorScheme is light or dark", map[string]string{"light": "light", "dark": "dark", "no-preference": "light"}))
	set(&page.ReducedMotion, o.ReducedMotion, oneOf("reducedMotion is reduce or no-preference", map[string]string{
		"reduce": "reduce", "true": "reduce", "no-preference": "no-preference", "false": "no-preference",
	}))
	set(&page.Locale, o.Locale, parseLocale)
	set(&page.Timezone, o.Timezone, parseTimezone)
	set(&page.Location, o.Location, parseLocation)
	page.Touch = *cmp.Or(o.Touch, &page.Touch)
	if written := strings.TrimSpace(o.Time); strings.EqualFold(written, Unemulated) {
		page.ClockAhead = 0
	} else if written != "" && failure == nil {
		var then time.Time
		then, failure = parseTime(written, page.Timezone)
		page.ClockAhead = then.UnixMilli() - now.UnixMilli()
	}
	return e, failure
}

func oneOf(rule string, values map[string]string) func(string) (string, error) {
	return func(written string) (string, error) {
		if value, known := values[strings.ToLower(written)]; known {
			return value, nil
		}
		return "", refused("%s, not %s", rule, Quote(written))
	}
}

func parseLocale(written string) (string, error) {
	tag, err := language.Parse(written)
	if base, _, _ := tag.Raw(); err != nil || base.String() == "und" {
		return "", refused(`locale is a language tag such as "de-DE", not %s`, Quote(written))
	}
	return tag.String(), nil
}

func parseTimezone(written string) (string, error) {
	if _, err := time.LoadLocation(written); err != nil || written == "Local" {
		return "", refused(`timezone is a name such as "Asia/Tokyo" or "UTC", not %s`, Quote(written))
	}
	return written, nil
}

func parseLocation(written string) (string, error) {
	first, second, _ := strings.Cut(written, ",")
	latitude, err := strconv.ParseFloat(strings.TrimSpace(first), 64)
	longitude, secondErr := strconv.ParseFloat(strings.TrimSpace(second), 64)
	if onEarth := math.Abs(latitude) <= 90 && math.Abs(longitude) <= 180; err != nil || secondErr != nil || !onEarth {
		return "", refused(`location is a latitude and a longitude such as "59.9,10.7", not %s`, Quote(written))
	}
	return fmt.Sprint(latitude, ",", longitude), nil
}

// parseTime reads a time without an offset in the page's own time zone.
func parseTime(written, timezone string) (time.Time, error) {
	zone, err := time.LoadLocation(cmp.Or(timezone, "Local"))
	if err != nil {
		return time.Time{}, err
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if then, err := time.ParseInLocation(layout, strings.Replace(written, " ", "T", 1), zone); err == nil {
			return then, nil
		}
	}
	return time.Time{}, refused(`time reads like "2030-01-31T09:00:00Z", not %s`, Quote(written))
}

// String reads like "dark, de-DE, touch", and is empty if nothing is emulated.
func (e Emulation) String() string {
	var parts []string
	add := func(set bool, part string) {
		if set {
			parts = append(parts, part)
		}
	}
	page := e.page
	add(page.ColorScheme != "", page.ColorScheme)
	add(page.ReducedMotion == "reduce", "reduced motion")
	add(page.ReducedMotion == "no-preference", "full motion")
	add(page.Locale != "", page.Locale)
	add(page.Timezone != "", page.Timezone)
	add(page.ClockAhead != 0, "clock at "+time.UnixMilli(time.Now().UnixMilli()+page.ClockAhead).UTC().Format("2006-01-02 15:04 UTC"))
	add(page.Location != "", "location "+page.Location)
	add(page.Touch, "touch")
	return strings.Join(parts, ", ")
}

func (e Emulation) applyTo(request http.Header) {
	if locale := e.page.Locale; locale != "" {
		if base, _, hasMore := strings.Cut(locale, "-"); hasMore {
			locale += "," + base + ";q=0.9"
		}
		request.Set("Accept-Language", locale)
	}
}

func (t *tab) emulateLocked() {
	if wanted := t.pane.overrides.emulation; wanted != t.emulated {
		t.emulated = wanted
		t.view.SetPageScript(inpage.PageWorld(t.pane.browser.quirks, wanted.page))
	}
}
