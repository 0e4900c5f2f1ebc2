package gateway

import (
	"fmt"
	"strings"

	"porthole/browserpane"
	"porthole/internal/text"
)

const listProfilesNext = "call browser_context with the action profiles"

func listProfiles(c *call, _ contextArguments) error {
	guard, err := c.guard()
	if err != nil {
		return err
	}
	current := guard.State().Profile
	profiles := append([]browserpane.ProfileInfo{
		{Name: browserpane.SharedProfile, Description: "the default, which all threads share"},
		{Name: browserpane.PrivateProfile, Description: "empty each time that it is chosen"},
	}, guard.Profiles()...)
	for i, info := range profiles {
		line := "profile " + browserpane.Quote(info.Name)
		if info.Name == current {
			line += " (current)"
		}
		if info.Confirm {
			line += " (asks before each use)"
		}
		if info.Description != "" {
			line += ": " + text.Clip(info.Description, max(100, c.reply.Room()/(len(profiles)-i)))
		}
		c.reply.Text(text.IndentFollowing(line))
	}
	return nil
}

// namedProfile finds a profile that the person or an agent has made.
func (c *call) namedProfile(name string) (*browserpane.Guard, browserpane.ProfileInfo, error) {
	guard, err := c.guard()
	if err != nil {
		return nil, browserpane.ProfileInfo{}, err
	}
	info, exists := findProfile(guard, name)
	if !exists {
		err = failure(fmt.Errorf("there is no named profile %s", browserpane.Quote(name)), listProfilesNext)
	}
	return guard, info, err
}

func useProfile(c *call, in contextArguments) error {
	var info browserpane.ProfileInfo
	var err error
	if in.Name != browserpane.SharedProfile && in.Name != browserpane.PrivateProfile {
		if _, info, err = c.namedProfile(in.Name); err != nil {
			return err
		}
	}
	// One question is enough, and that of a "confirm before each use" profile is the stricter.
	if info.Confirm {
		c.thread.confirmed.Store("")
		err = c.confirmProfile(in.Name)
	} else {
		err = c.allowAs(profileQuestion(in.Name, info.Description))
	}
	if err != nil {
		return err
	}
	page, err := c.leasePage()
	if err != nil {
		return err
	}
	since := page.Seq()
	if _, err := page.UseProfile(c.ctx, in.Name); err != nil {
		return err
	}
	c.reply.Linef("profile: %s", in.Name)
	c.showPage(page, pageView{whole: true})
	c.showEvents(page.Guard, since, nil)
	return nil
}

func profileQuestion(name, description string) Question {
	return agentWants("use the profile "+browserpane.Quote(name), text.Clip(description, 300))
}

func createProfile(c *call, in contextArguments) error {
	guard, err := c.guard()
	if err != nil {
		return err
	}
	info := browserpane.ProfileInfo{Name: in.Name, Description: guard.Redact(in.value()), Confirm: in.Confirm}
	// Saving over a profile could lift its "confirm before each use", so it is checked after the question too.
	check := func() error {
		if _, exists := findProfile(guard, in.Name); exists {
			return failure(fmt.Errorf("the profile %s exists already", browserpane.Quote(in.Name)), "use it with use_profile")
		}
		if err := info.Validate(); err != nil {
			return failure(err, "call browser_context again with that corrected")
		}
		return nil
	}
	if err := check(); err != nil {
		return err
	}
	if err := c.confirm(agentWants("create the profile "+browserpane.Quote(in.Name), info.Description)); err != nil {
		return err
	}
	if err = check(); err == nil {
		err = guard.SaveProfile(info)
	}
	if err == nil {
		c.reply.Linef("created the profile %s; use_profile goes to it", browserpane.Quote(in.Name))
	}
	return err
}

func describeProfile(c *call, in contextArguments) error {
	guard, _, err := c.namedProfile(in.Name)
	if err != nil {
		return err
	}
	addition := guard.Redact(in.value())
	if err := c.allowAs(agentWants("add to the description of the profile "+browserpane.Quote(in.Name), text.Clip(addition, 1000))); err != nil {
		return err
	}
	// The person may have edited it while they were asked.
	_, info, err := c.namedProfile(in.Name)
	if err != nil {
		return err
	}
	info.Description = strings.TrimSpace(info.Description + "\n" + addition)
	if err := guard.SaveProfile(info); err != nil {
		return failure(err, "add less, or ask the person to shorten it")
	}
	c.reply.Linef("added to the description of %s", browserpane.Quote(in.Name))
	return nil
}

func deleteProfile(c *call, in contextArguments) error {
	guard, _, err := c.namedProfile(in.Name)
	if err != nil {
		return err
	}
	if err := c.confirm(agentWants("delete the profile "+browserpane.Quote(in.Name), "Its cookies and storage go with it.")); err != nil {
		return err
	}
	if err := guard.DeleteProfile(in.Name); err != nil {
		return failure(err, listProfilesNext)
	}
	c.reply.Linef("deleted the profile %s", browserpane.Quote(in.Name))
	return nil
}
