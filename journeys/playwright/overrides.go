package playwright

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"porthole/browserpane"
	"porthole/journeys"
)

func (e *exporter) emulate(with journeys.With) error {
	var fields []string
	for _, setting := range [][2]string{
		{"colorScheme", with.ColorScheme}, {"reducedMotion", with.ReducedMotion}, {"time", with.Time}, {"location", with.Location},
	} {
		if setting[1] != "" {
			fields = append(fields, setting[0]+": "+e.text(setting[1]))
		}
	}
	for _, setting := range [][2]string{{"locale", with.Locale}, {"timezoneId", with.Timezone}} {
		if strings.Contains(setting[1], "{{") || strings.EqualFold(setting[1], browserpane.Unemulated) {
			return fmt.Errorf("Playwright sets %s for a whole test, so it must be a fixed value", setting[0])
		}
		if setting[1] != "" {
			if err := e.useOption(setting[0], literal(setting[1])); err != nil {
				return err
			}
		}
	}
	if with.Touch != nil {
		if err := e.useOption("hasTouch", fmt.Sprint(*with.Touch)); err != nil {
			return err
		}
	}
	if len(fields) > 0 {
		e.line("await emulate(page, %s);", object(fields))
	}
	return nil
}

// useOption sets what Playwright can set only when it makes a context.
func (e *exporter) useOption(name, value string) error {
	if old, set := e.options[name]; set && old != value {
		return fmt.Errorf("Playwright sets %s for a whole test, so it cannot change halfway; split the journey", name)
	}
	e.options[name] = value
	e.note("an emulated locale, timezone or touch screen holds for the whole test")
	return nil
}

func (e *exporter) contextOptions() string {
	var fields []string
	for _, name := range slices.Sorted(maps.Keys(e.options)) {
		fields = append(fields, name+": "+e.options[name])
	}
	if len(fields) == 0 {
		return ""
	}
	return "test.use(" + object(fields) + ");\n"
}

func (e *exporter) mock(s journeys.Step) {
	var fields []string
	if with := s.With; with != nil {
		if with.Status != 0 {
			fields = append(fields, fmt.Sprint("status: ", with.Status))
		}
		if with.Body != nil {
			fields = append(fields, "body: "+e.text(string(*with.Body)))
		}
		var headers []string
		for _, name := range slices.Sorted(maps.Keys(with.Headers)) {
			headers = append(headers, literal(strings.ToLower(name))+": "+e.text(with.Headers[name]))
		}
		if len(headers) > 0 {
			fields = append(fields, "headers: "+object(headers))
		}
		if with.Delay != 0 {
			fields = append(fields, fmt.Sprint("delay: ", with.Delay))
		}
		if with.Fail {
			fields = append(fields, "fail: true")
		}
	}
	e.line("await mock(context, mocks, %s%s);", e.escaped(s.Request, journeys.Address), after(fields))
}
