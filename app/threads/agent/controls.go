package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/coder/acp-go-sdk"

	"porthole/internal/panics"
)

const modeCategory = "mode"

// Controls are what a running agent offers the person.
type Controls struct {
	Commands []Command `json:"commands"`
	Settings []Setting `json:"settings"`
	// Usage is nil until the agent reports it.
	Usage *Usage `json:"usage,omitempty"`
}

// Usage is how many tokens of the model's context are in use, and what the session has cost if the agent knows.
type Usage struct {
	Used int64 `json:"used"`
	Size int64 `json:"size"`
	Cost Cost  `json:"cost"`
}

// Cost is an amount of money.
type Cost struct {
	Amount   float64 `json:"amount"`
	Currency string  `json:"currency"`
}

// Command is a slash command.
type Command struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// Setting is something to choose, such as the model or the mode.
type Setting struct {
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	Current string   `json:"current"`
	Choices []Choice `json:"choices"`
	// Category is mode, model, or another word of the agent's.
	Category string `json:"category"`

	// method and field say how to set it: the protocol has had three ways.
	method, field string
}

// Choice is one value of a setting.
type Choice struct {
	Value       string `json:"value"`
	Name        string `json:"name"`
	Description string `json:"description"`
}

func (s Setting) offers(value string) bool {
	return slices.ContainsFunc(s.Choices, func(c Choice) bool { return c.Value == value })
}

// offeredChoice is a choice, or a group of them, in any of the protocol's spellings.
type offeredChoice struct {
	Value, ID, ModelID, Name, Description string
	Options                               []offeredChoice
}

type offeredSettings struct {
	ConfigOptions []struct {
		ID, Name, Category string
		CurrentValue       any
		Options            []offeredChoice
	}
	Modes struct {
		CurrentModeID  string
		AvailableModes []offeredChoice
	}
	Models struct {
		CurrentModelID  string
		AvailableModels []offeredChoice
	}
}

func flatten(offered []offeredChoice) []Choice {
	var choices []Choice
	for _, each := range offered {
		if value := cmp.Or(each.Value, each.ModelID, each.ID); value != "" {
			choices = append(choices, Choice{Value: value, Name: cmp.Or(each.Name, value), Description: each.Description})
		}
		choices = append(choices, flatten(each.Options)...)
	}
	return choices
}

func (o offeredSettings) settings() []Setting {
	var settings []Setting
	for _, option := range o.ConfigOptions {
		if current, isSelect := option.CurrentValue.(string); isSelect {
			settings = append(settings, Setting{
				ID: option.ID, Name: option.Name, Category: cmp.Or(option.Category, option.ID), Current: current,
				Choices: flatten(option.Options), method: acp.AgentMethodSessionSetConfigOption, field: "value",
			})
		}
	}
	return addMissing(settings, []Setting{{
		ID: "model", Name: "Model", Category: "model", Current: o.Models.CurrentModelID,
		Choices: flatten(o.Models.AvailableModels), method: "session/set_model", field: "modelId",
	}, {
		ID: modeCategory, Name: "Mode", Category: modeCategory, Current: o.Modes.CurrentModeID,
		Choices: flatten(o.Modes.AvailableModes), method: acp.AgentMethodSessionSetMode, field: "modeId",
	}})
}

// addMissing adds the settings of the older spellings, where no config option stands for them.
func addMissing(settings, older []Setting) []Setting {
	for _, each := range older {
		covered := slices.ContainsFunc(settings, func(s Setting) bool { return s.Category == each.Category })
		if !covered && len(each.Choices) > 0 && each.method != acp.AgentMethodSessionSetConfigOption {
			settings = append(settings, each)
		}
	}
	return settings
}

func (s *Session) replaceSettings(settings []Setting) { s.settings = addMissing(settings, s.settings) }

func (s *Session) setCurrent(category, value string) {
	for i := range s.settings {
		if s.settings[i].Category == category {
			s.settings[i].Current = value
		}
	}
}

func (s *Session) planning() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.settings, func(s Setting) bool { return s.Category == modeCategory && s.Current == "plan" })
}

func (s *Session) changeControls(change func()) {
	func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		change()
	}()
	s.listener.ControlsChanged(s.Controls())
}

// Controls returns what the agent offers now, without the modes that would get round the thread's access setting.
func (s *Session) Controls() Controls {
	s.mu.Lock()
	defer s.mu.Unlock()
	controls := Controls{Commands: s.commands, Settings: slices.Clone(s.settings), Usage: s.usage}
	for i, setting := range controls.Settings {
		if setting.Category == modeCategory {
			controls.Settings[i].Choices = slices.DeleteFunc(slices.Clone(setting.Choices), func(c Choice) bool {
				return !s.dialect.asksIn(c.Value)
			})
		}
	}
	return controls
}

// Choose changes a setting.
func (s *Session) Choose(ctx context.Context, settingID, value string) error {
	settings := s.Controls().Settings
	i := slices.IndexFunc(settings, func(each Setting) bool { return each.ID == settingID && each.offers(value) })
	if i < 0 {
		return fmt.Errorf("%s does not offer %q for %s", s.program.Name, value, settingID)
	}
	if err := s.set(ctx, settings[i], value); err != nil {
		return s.explain(err)
	}
	return nil
}

func (s *Session) set(ctx context.Context, setting Setting, value string) error {
	request := map[string]string{"sessionId": s.ID(), setting.field: value}
	if setting.method == acp.AgentMethodSessionSetConfigOption {
		request["configId"] = setting.ID
	}
	response, err := acp.SendRequest[offeredSettings](s.link.Connection, ctx, setting.method, request)
	if err != nil {
		return err
	}
	s.changeControls(func() {
		s.setCurrent(setting.Category, value)
		if len(response.ConfigOptions) > 0 {
			s.replaceSettings(response.settings())
		}
	})
	return nil
}

// applyChoices restores what the person chose, where it is still offered, and makes sure that the agent will ask.
func (s *Session) applyChoices(ctx context.Context, choices map[string]string) error {
	for _, setting := range s.Controls().Settings {
		if value := choices[setting.ID]; value != setting.Current && setting.offers(value) {
			// The menu shows what is in force, so a choice that is refused need not stop the thread.
			_ = s.set(ctx, setting, value)
		}
	}
	s.changeControls(func() {})
	return s.ensureAsking(ctx)
}

func (s *Session) ensureAsking(ctx context.Context) error {
	for _, setting := range s.Controls().Settings {
		if setting.Category == modeCategory && len(setting.Choices) > 0 && !s.dialect.asksIn(setting.Current) {
			value := setting.Choices[0].Value
			if setting.offers(s.dialect.askingModes[0]) {
				value = s.dialect.askingModes[0]
			}
			return s.set(ctx, setting, value)
		}
	}
	return nil
}

// leaveUnaskedMode undoes an agent's own switch to a mode in which it would not ask. One that refuses is ended.
func (s *Session) leaveUnaskedMode() {
	// The response cannot be read until the update that called this has been handled.
	go func() {
		if panics.Catch("changing an agent's mode", func() error { return s.ensureAsking(context.Background()) }) != nil {
			s.Close()
		}
	}()
}
