package gateway

import (
	"errors"
	"fmt"

	"porthole/browserpane"
	"porthole/gateway/schema"
	"porthole/internal/jsonc"
	"porthole/journeys"
)

// MaxSteps is how many steps one browser_act takes.
const MaxSteps = 24

func openTool() tool {
	type arguments struct {
		URL     string `json:"url"`
		Find    string `json:"find"`
		Timeout int    `json:"timeout"`
	}
	return newTool(spec{
		name:        "browser_open",
		description: "Open a local address or a path, and return its snapshot.",
		schema:      schema.Of(schema.String("url").Doc("Address or path").Required(), findArg()),
		readOnly:    true,
		positional:  []string{"url"},
		manual:      "With no page open, a path is opened on the project's own server. Errors of the load follow the snapshot.",
	}, func(c *call, in arguments) error {
		run := batch{call: c, steps: []journeys.Step{{Action: journeys.Open, URL: in.URL, Timeout: in.Timeout}}, find: in.Find, opening: true}
		return run.run()
	})
}

// oneStep is the arguments of a tool that is named for its action.
type oneStep struct {
	journeys.Step
	Find string `json:"find"`
}

func performOne(action journeys.Action) func(*call, oneStep) error {
	return func(c *call, in oneStep) error {
		if in.Action != "" && in.Action != action {
			return failure(fmt.Errorf("%s cannot %s", c.record.Tool, browserpane.Quote(string(in.Action))), "use browser_act")
		}
		in.Action = action
		run := batch{call: c, steps: []journeys.Step{in.Step}, find: in.Find}
		return run.run()
	}
}

func clickTool() tool {
	return newTool(spec{
		name: "browser_click",
		description: "Click one element and return what changed. Target it by ref, or by any mix of testid, " +
			"role, name, label, placeholder, text (its whole text; beside other fields, words in it), selector (CSS), within, nth (from 0), match (exact|substring|regex).",
		schema: targetAnd(
			schema.Number("x").Doc("px from its left"), schema.Number("y").Doc("px from its top"), schema.Choice("button", "left", "middle", "right").Doc("Default left"),
			schema.Integer("clicks").Doc("2: double"), schema.Strings("modifiers").Doc("Shift, Ctrl, Alt, Meta"), findArg(),
		),
		positional: []string{"ref"},
		manual:     "`x` and `y` count from the target's top left corner, or from the page's. `modifiers` are such as `Shift` and `Ctrl`. It takes a step's options too, such as `timeout`.",
	}, performOne(journeys.Click))
}

func fillTool() tool {
	return newTool(spec{
		name:        "browser_fill",
		description: "Set any field, editor, select, autocomplete, slider or checkbox.",
		schema:      targetAnd(schema.String("value").Doc("Text, an option's label, true or false"), schema.Strings("values").Doc("All the options to hold"), findArg()),
		positional:  []string{"ref", "value"},
		manual:      "[Steps](steps.md#filling-a-field) lists what each kind of control takes. The value is read back, and a field that refuses it fails the step.",
	}, performOne(journeys.Fill))
}

func actTool() tool {
	type arguments struct {
		Steps []*jsonc.Value `json:"steps"`
		Find  string         `json:"find"`
	}
	return newTool(spec{
		name: "browser_act",
		description: "Run up to 24 steps in order, up to a failure. Actions, with T a target as in browser_click: " +
			"open url [value: user:password]; back; forward; reload; click|hover T or x,y; fill T value; type [T] value (key by key); press [T] keys; " +
			"paste [T] [value]; scroll T or by x,y; drag T [x,y] to; upload T files; download T; dialog accept [value]; tab value (new|close|last|number); " +
			"viewport value (390x844); emulate with; mock request [with] (none ends it); " +
			"expect|wait T [state|value|count], or url, title, request, file [text]; " +
			"extract T [attribute] or urlPattern; login value; use value [params] (a journey).",
		schema:     schema.Of(schema.List("steps", stepSchema()).Doc("Run in order").Required(), findArg()),
		positional: []string{"steps"},
		manual:     "The [steps](steps.md) are those of a journey file. All of them, and every ref in them, are checked before the first runs.",
	}, func(c *call, in arguments) error {
		switch {
		case len(in.Steps) == 0:
			return failure(errors.New(`"steps" is empty`), "give at least one step")
		case len(in.Steps) > MaxSteps:
			return failure(fmt.Errorf("completed 0 of %d: a call takes at most %d steps", len(in.Steps), MaxSteps), "split them over several calls")
		}
		run := batch{call: c, steps: make([]journeys.Step, len(in.Steps)), find: in.Find}
		for i, value := range in.Steps {
			if value.Kind != jsonc.Object {
				return run.refuse(i, errors.New(`a step is an object, such as {"action":"click","ref":"e4"}`))
			}
			if err := decodeValue(value, &run.steps[i]); err != nil {
				return run.refuse(i, err)
			}
		}
		return run.run()
	})
}

func stepSchema() schema.Property {
	step := targetAnd(
		schema.String("url"), schema.String("value"), schema.Strings("values"), schema.String("keys").Doc("Enter, Ctrl+a, Tab Tab"),
		schema.Number("x"), schema.Number("y"), schema.String("button"), schema.Integer("clicks"), schema.Strings("modifiers"),
		schema.Object("to", append(simpleTargetFields(), schema.Number("x"), schema.Number("y"))...), withSchema(),
		schema.Strings("files"), schema.Boolean("accept"),
		schema.Choice("state", journeys.States()...).Doc("absent: never since the last input"), schema.Integer("count"), schema.String("title"),
		schema.String("request").Doc("POST /orders 201"), schema.String("file"), schema.String("attribute"), schema.String("urlPattern"),
		schema.String("as"), schema.Object("params"), schema.Integer("timeout").Doc("ms"), schema.Strings("background").Doc("Requests not to wait for"),
	)
	step.Fields = append([]schema.Property{schema.String("action").Required()}, step.Fields...)
	return step
}

func withSchema() schema.Property {
	return schema.Object("with",
		schema.String("colorScheme"), schema.String("reducedMotion"), schema.String("locale"), schema.String("timezone"),
		schema.String("time").Doc("ISO"), schema.String("location").Doc("59.9,10.7"), schema.Boolean("touch"),
		schema.Integer("status"), schema.String("body"), schema.Object("headers"), schema.Integer("delay").Doc("ms"), schema.Boolean("fail"),
	)
}
