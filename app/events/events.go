// Package events carries typed events between the app's packages, and to the window.
package events

import (
	"slices"
	"sync"
)

// Bus delivers each event to its listeners in the publisher's goroutine, so listeners must be quick.
// The zero Bus is ready to use.
type Bus struct {
	mu        sync.Mutex
	listeners []*listener
}

type listener struct {
	hear func(name string, payload any)
}

// Listen calls hear with every event until stop is called.
func (b *Bus) Listen(hear func(name string, payload any)) (stop func()) {
	added := &listener{hear}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.listeners = append(slices.Clip(b.listeners), added)
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.listeners = slices.DeleteFunc(slices.Clone(b.listeners), func(l *listener) bool { return l == added })
	}
}

// Topic is one kind of event.
type Topic[T any] struct{ name string }

// NewTopic declares a topic. The UI's types are generated from these calls, so the name must be a literal.
func NewTopic[T any](name string) Topic[T] { return Topic[T]{name} }

// Publish sends an event to everyone listening.
func (t Topic[T]) Publish(bus *Bus, payload T) {
	bus.mu.Lock()
	listeners := bus.listeners
	bus.mu.Unlock()
	for _, l := range listeners {
		l.hear(t.name, payload)
	}
}

// Subscribe calls hear with each event of this topic until stop is called.
func (t Topic[T]) Subscribe(bus *Bus, hear func(T)) (stop func()) {
	return bus.Listen(func(name string, payload any) {
		if typed, ok := payload.(T); ok && name == t.name {
			hear(typed)
		}
	})
}
