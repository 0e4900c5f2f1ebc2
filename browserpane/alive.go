package browserpane

import (
	"context"

	"porthole/browserpane/engine"
)

// Alive ends, with the reason as its cause, if the engine is a program of its own and that has ended.
func (b *Browser) Alive() context.Context {
	if mortal, ok := b.engine.(engine.Mortal); ok {
		return mortal.Alive()
	}
	return context.Background()
}
