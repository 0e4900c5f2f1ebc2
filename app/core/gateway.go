package core

import (
	"context"

	"porthole/app/control"
	"porthole/app/gateways"
	"porthole/app/terminal"
	"porthole/app/threads"
	"porthole/browserpane"
	"porthole/browserpane/history"
	"porthole/gateway"
)

type gatewayParts struct {
	Gateways *gateways.Service
	Terminal *terminal.Service
}

func (a *App) startGateway() (err error) {
	a.Gateways, err = gateways.Start(gateways.Options{
		Threads: a.Threads, Store: a.Store, Settings: a.Settings, Bus: a.Bus,
		Equip:      a.equipGateway,
		StopDriver: a.handPageToPerson,
	})
	if err != nil {
		return err
	}
	a.Terminal = terminal.New(terminal.Options{
		Threads: a.Threads, Store: a.Store, Gateways: a.Gateways,
		Feedback:  a.Turns.TakeFeedback,
		Notice:    a.Turns.TakeNotice,
		Untested:  a.Turns.Untested,
		ClosePage: a.closePage,
	})
	a.onClose(a.Gateways.Close)

	if a.Commands == nil {
		if a.Commands, err = control.App(a.Dirs.Runtime).Listen(); err != nil {
			return err
		}
	}
	a.Commands.Serve(a.answerCommand)
	a.onClose(a.Commands.Close)
	return nil
}

func (a *App) equipGateway(thread threads.Thread) (gateway.Config, error) {
	journeys, err := a.Workbenches.For(thread.ID)
	return gateway.Config{
		Browser: func(context.Context) (*browserpane.Guard, error) {
			pane, err := a.Panes.Pane(thread.ID)
			if err != nil {
				return nil, err
			}
			return pane.Guard(), nil
		},
		Journeys: journeys,
		BaseURL:  func(ctx context.Context) string { return a.threadBaseURL(ctx, thread.ID, "") },
		ServerSide: func(ctx context.Context, r history.Request) string {
			return a.ExplainRequest(ctx, thread.ID, r.Seq)
		},
		ServerErrors: func(ctx context.Context) string { return a.ServerErrors.Report(ctx, thread.ID) },
		Inbox:        func() ([]gateway.InboxItem, int, error) { return a.Terminal.Inbox(thread.ID) },
	}, err
}

// handPageToPerson stops the agent, and carries on its draft with the person's own steps.
func (a *App) handPageToPerson(threadID string) error {
	if pane, ok := a.Panes.Peek(threadID); ok {
		pane.TakeOver()
	}
	return a.Workbenches.Record(threadID, true)
}

func (a *App) closePage(threadID string) error {
	a.Panes.Close(threadID)
	return a.Threads.SetURL(threadID, "")
}

func (a *App) answerCommand(ctx context.Context, request control.Request) (control.Response, control.Session, error) {
	switch request.Op {
	case control.OpPing:
		return control.Response{}, nil, nil
	case control.OpOpen:
		return control.Response{}, nil, a.Raise(request.Dir)
	default:
		return a.Terminal.Handle(ctx, request)
	}
}
