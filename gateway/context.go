package gateway

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"porthole/browserpane"
	"porthole/gateway/schema"
	"porthole/internal/text"
)

type contextArguments struct {
	Action   string  `json:"action"`
	Name     string  `json:"name"`
	Value    *string `json:"value"`
	On       *bool   `json:"on"`
	Confirm  bool    `json:"confirm"`
	Domain   string  `json:"domain"`
	Path     string  `json:"path"`
	Secure   bool    `json:"secure"`
	HTTPOnly bool    `json:"httpOnly"`
}

func (in contextArguments) value() string {
	if in.Value == nil {
		return ""
	}
	return *in.Value
}

type contextAction struct {
	name   string
	needs  string // the arguments without which it cannot run
	run    func(*call, contextArguments) error
	manual string
}

var contextActions = []contextAction{
	{"tabs", "", listTabs, "The default. Lists tabs and popups, and says whether the page is offline. The `tab` step switches"},
	{"frames", "", listFrames, "Lists the page's frames. One from elsewhere shows only its origin"},
	{"events", "", listEvents, "Lists dialogs, navigations, downloads, crashes and stopped navigations"},
	{"auto_dismiss", "on", setAutoDismiss, "Dismisses dialogs as they open. They still appear among the events"},
	{"offline", "on", setOffline, "Makes requests fail, and tells the page so"},
	{"cookies", "", listCookies, "Lists the cookies of local hosts, without their values"},
	{"set_cookie", "name value", setCookie, "Sets one, for the current host unless `domain` is given. Also takes `path`, `secure` and `httpOnly`"},
	{"clear_cookies", "", clearCookies, "Removes the cookies of local hosts: those called `name`, or all"},
	{"profiles", "", listProfiles, "Lists the profiles with their descriptions"},
	{"use_profile", "name", useProfile, "Goes to a tab in `shared`, an empty `private` or a named profile. Other tabs stay signed in"},
	{"create_profile", "name", createProfile, "Asks every time. `value` is its description, and `confirm` marks it \"confirm before each use\""},
	{"describe_profile", "name value", describeProfile, "Appends `value` to its description"},
	{"delete_profile", "name", deleteProfile, "Asks every time"},
}

func contextTool() tool {
	var names []string
	manual := "| `action` | Needs | Does |\n| --- | --- | --- |"
	for _, action := range contextActions {
		names = append(names, action.name)
		manual += fmt.Sprintf("\n| `%s` | %s | %s |", action.name, strings.ReplaceAll(action.needs, " ", ", "), action.manual)
	}
	return newTool(spec{
		name:        "browser_context",
		description: "Tabs, frames, events, cookies, offline mode, and profiles: separate sign-ins named shared, private or by the person.",
		schema: schema.Of(
			schema.Choice("action", names...).Doc("Default tabs"), schema.String("name").Doc("Of a cookie or profile"),
			schema.String("value").Doc("A cookie's value, or a profile's description"), schema.Boolean("on").Doc("For offline, auto_dismiss"),
		),
		positional: []string{"action", "name", "value"},
		manual:     "Listing is free; the other actions ask.\n\n" + manual,
	}, runContextAction)
}

func runContextAction(c *call, in contextArguments) error {
	in.Action = cmp.Or(in.Action, contextActions[0].name)
	c.record.Summary = strings.TrimSpace(in.Action + " " + in.Name)
	given := map[string]bool{"name": in.Name != "", "value": in.Value != nil, "on": in.On != nil}
	// Decoding has checked the action against the same list.
	action := contextActions[slices.IndexFunc(contextActions, func(a contextAction) bool { return a.name == in.Action })]
	for _, needed := range strings.Fields(action.needs) {
		if !given[needed] {
			return failure(fmt.Errorf("%s needs %q", action.name, needed), "call browser_context again with it")
		}
	}
	return action.run(c, in)
}

func listTabs(c *call, _ contextArguments) error {
	guard, err := c.guard()
	if err != nil {
		return err
	}
	state := guard.State()
	for _, tab := range state.Tabs {
		line := fmt.Sprintf("tab %d", tab.Number)
		if tab.Active {
			line += " (current)"
		}
		if tab.Profile != browserpane.SharedProfile {
			line += " in profile " + browserpane.Quote(tab.Profile)
		}
		if tab.Local {
			c.reply.Quotef("%s: %s %s", line, text.Clip(tab.URL, 300), browserpane.Quote(text.Clip(tab.Title, 200)))
		} else {
			c.reply.Linef("%s: blank, or not local", line)
		}
	}
	if state.Offline {
		c.reply.Linef("offline: on")
	}
	if state.Emulation != "" {
		c.reply.Linef("emulated: %s", state.Emulation)
	}
	for _, mock := range state.Mocks {
		c.reply.Quotef("mocked: %s", text.Clip(mock, maxEventLine))
	}
	if state.AutoDismiss {
		c.reply.Linef("auto_dismiss: on")
	}
	return nil
}

func listFrames(c *call, _ contextArguments) error {
	page, err := c.page()
	if err != nil {
		return err
	}
	frames, err := page.Frames(c.ctx)
	var lines []string
	for _, frame := range frames {
		line := strings.Repeat(" ", frame.Depth) + "frame " + text.Clip(frame.URL, 300)
		if !frame.Local {
			line += " (not local: opaque)"
		}
		lines = append(lines, line)
	}
	c.reply.Latest(lines, len(lines), "use browser_snapshot")
	return err
}

func listEvents(c *call, _ contextArguments) error {
	guard, err := c.history(historyFilter{})
	c.record.Summary = "events"
	if err != nil {
		return err
	}
	var lines []string
	for _, event := range guard.Events(0) {
		lines = append(lines, fmt.Sprintf("#%d %s", event.Seq, text.Clip(eventLine(event), 500)))
	}
	if len(lines) == 0 {
		c.reply.Linef("no events")
	}
	c.reply.Latest(lines, 50, "only the latest are given")
	return nil
}

// pageToChange asks to change something about the browser, and then takes the page.
func (c *call) pageToChange(what string) (*browserpane.Page, error) {
	if err := c.allowAs(agentWants(what, "")); err != nil {
		return nil, err
	}
	return c.page()
}

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

func setAutoDismiss(c *call, in contextArguments) error {
	c.record.Summary += " " + onOff(*in.On)
	page, err := c.pageToChange("switch " + onOff(*in.On) + " the automatic dismissal of dialogs")
	if err == nil {
		page.SetAutoDismiss(*in.On)
		c.reply.Linef("auto_dismiss: %s", onOff(*in.On))
	}
	return err
}

func setOffline(c *call, in contextArguments) error {
	c.record.Summary += " " + onOff(*in.On)
	page, err := c.pageToChange("switch offline mode " + onOff(*in.On))
	if err == nil {
		err = page.SetOffline(c.ctx, *in.On)
	}
	if err == nil {
		c.reply.Linef("offline: %s", onOff(*in.On))
		c.showPage(page, pageView{quiet: true})
	}
	return err
}
