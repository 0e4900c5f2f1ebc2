// Package gateways gives each thread its gateway, and is the person's side of it: questions, grants and the audit.
package gateways

import (
	"context"
	"maps"
	"slices"
	"sync"

	"porthole/app/events"
	"porthole/app/settings"
	"porthole/app/store"
	"porthole/app/threads"
	"porthole/app/version"
	"porthole/gateway"
)

// StatusChanged carries the id of a thread whose [Service.Status] has changed.
var StatusChanged = events.NewTopic[string]("gateway.status")

// Options are the services that the gateways work with.
type Options struct {
	Threads  *threads.Service
	Store    *store.Store
	Settings *settings.File
	Bus      *events.Bus
	// Equip gives what the tools work on in a thread: its browser, journeys, servers and inbox.
	Equip func(threads.Thread) (gateway.Config, error)
	// StopDriver makes whoever drives a thread's page let go of it.
	StopDriver func(threadID string) error
}

// Service is safe for concurrent use.
type Service struct {
	options Options
	server  *gateway.Server

	mu       sync.Mutex
	gateways map[string]*gateway.Thread

	// cards keeps two calls that end together from overwriting each other's steps.
	cards sync.Mutex
}

// Start listens for agents, and follows the threads and the settings.
func Start(options Options) (*Service, error) {
	server, err := gateway.Listen()
	if err != nil {
		return nil, err
	}
	s := &Service{options: options, server: server, gateways: map[string]*gateway.Thread{}}
	options.Threads.SetMCPSource(s.endpoint)
	options.Threads.OnDelete(func(thread threads.Thread) { s.drop(thread.ID) })
	options.Threads.OnTurnStart(func(_ context.Context, turn *threads.Turn) { go s.endCallsAfter(turn) })
	threads.Changed.Subscribe(options.Bus, func(changed threads.Thread) { s.followAccess(changed.ID) })
	options.Settings.OnChange(func(current settings.Settings) {
		if current.GatewayOff {
			for _, g := range s.all() {
				g.Interrupt()
			}
		}
	})
	return s, nil
}

// Close ends every call and stops listening.
func (s *Service) Close() {
	for _, g := range s.all() {
		g.Interrupt()
	}
	_ = s.server.Close() // it fails only if the listener is already closed
	for _, g := range s.all() {
		g.Close()
	}
}

// Of returns a thread's gateway, making it if need be.
func (s *Service) Of(threadID string) (*gateway.Thread, error) {
	g, err := s.findOrMake(threadID)
	if err == nil {
		s.followAccess(threadID)
	}
	return g, err
}

func (s *Service) findOrMake(threadID string) (*gateway.Thread, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if g, ok := s.gateways[threadID]; ok {
		return g, nil
	}
	thread, err := s.options.Threads.Get(threadID)
	if err != nil {
		return nil, err
	}
	config, err := s.options.Equip(thread)
	if err != nil {
		return nil, err
	}
	config.Version = version.Number
	config.ProjectDir = thread.Folder
	config.Off = s.off
	config.Person = person{s.options.Threads, threadID}
	config.Audit = func(record gateway.Record) { s.record(threadID, record) }
	config.OnStatus = func() { StatusChanged.Publish(s.options.Bus, threadID) }
	g, err := gateway.NewThread(config)
	if err == nil {
		s.gateways[threadID] = g
	}
	return g, err
}

func (s *Service) existing(threadID string) (*gateway.Thread, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	g, ok := s.gateways[threadID]
	return g, ok
}

func (s *Service) all() []*gateway.Thread {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.gateways))
}

func (s *Service) drop(threadID string) {
	if g, ok := s.existing(threadID); ok {
		s.mu.Lock()
		delete(s.gateways, threadID)
		s.mu.Unlock()
		g.Close()
	}
}

func (s *Service) off() bool { return s.options.Settings.Get().GatewayOff }

func (s *Service) endpoint(threadID string) (url, token string, err error) {
	if s.off() {
		return "", "", nil
	}
	g, err := s.Of(threadID)
	if err != nil {
		return "", "", err
	}
	endpoint := s.server.Mount(g)
	return endpoint.URL, endpoint.Token, nil
}

// followAccess reads the thread afresh, since events about it may arrive out of order.
func (s *Service) followAccess(threadID string) {
	g, ok := s.existing(threadID)
	if thread, err := s.options.Threads.Get(threadID); ok && err == nil {
		g.SetFullAccess(thread.Access == store.AccessFull)
	}
}

func (s *Service) endCallsAfter(turn *threads.Turn) {
	<-turn.AgentDone
	if g, ok := s.existing(turn.Thread.ID); ok {
		g.Interrupt()
	}
}

// Status is a thread's gateway as the window shows it.
type Status struct {
	gateway.Status
	MayAct bool `json:"mayAct"`
	Off    bool `json:"off"`
}

// Status says what the agent may do in a thread.
func (s *Service) Status(threadID string) (Status, error) {
	g, err := s.Of(threadID)
	if err != nil {
		return Status{}, err
	}
	status, off := g.Status(), s.off()
	return Status{Status: status, MayAct: status.MayAct() && !off, Off: off}, nil
}

// TakeOver withdraws what the agent was allowed, and stops it before its next step.
func (s *Service) TakeOver(threadID string) error {
	g, err := s.Of(threadID)
	if err != nil {
		return err
	}
	g.TakeOver()
	s.options.Threads.Notice(threadID, "You took over the page. The agent will ask before it acts again.")
	return s.options.StopDriver(threadID)
}

// AllowScripts gives a thread's agent browser_eval, or takes it away. It lasts until Porthole quits.
func (s *Service) AllowScripts(threadID string, on bool) error {
	g, err := s.Of(threadID)
	if err == nil {
		g.AllowScripts(on)
	}
	return err
}
