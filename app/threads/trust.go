package threads

import (
	"fmt"

	"porthole/app/threads/agent"
)

func (s *Service) askForTrust(turn *Turn, program agent.Program) error {
	project, err := s.store.Project(turn.Thread.ProjectID)
	if err != nil || project.Trusted || !program.NeedsTrust() {
		return err
	}
	var declined bool
	err = s.with(turn.Thread.ID, func(l *liveThread) error {
		declined = l.declinedTrust
		return nil
	})
	if err != nil || declined {
		return err
	}
	answer, err := s.Ask(turn.ctx, turn.Thread.ID, Question{
		Title: fmt.Sprintf("Do you trust %s?", project.Name),
		Detail: program.Name + " uses the browser only in a folder that you trust. It then also loads the folder's own " +
			"agent settings, which can run commands.",
		Options: []Option{{ID: "no", Label: "Go on without the browser"}, {ID: "yes", Label: "Trust this project", Primary: true}},
	})
	if err != nil {
		return err
	}
	if answer.Option == "yes" {
		return s.store.TrustProject(project.ID)
	}
	return s.with(turn.Thread.ID, func(l *liveThread) error {
		l.declinedTrust = true
		return nil
	})
}
