package source

import (
	"context"
	"slices"
	"strings"
)

// A Link is one place in the project on the way to an element: where it, or a component around it, is written.
type Link struct {
	Location
	// Tag is what is written there, such as "button" or "Button".
	Tag string
	// Wraps is set if it only shows what the component's user has passed in.
	Wraps bool
}

// String reads "<Button> in Cart, src/Cart.tsx:48".
func (l Link) String() string {
	var what []string
	if l.Tag != "" {
		what = append(what, "<"+l.Tag+">")
	}
	if l.Component != "" {
		what = append(what, "in "+l.Component)
	}
	return strings.Trim(strings.Join(what, " ")+", "+l.Place(), ", ")
}

// A Chain leads from an element outwards, through the project's own code.
type Chain []Link

// Chain follows the clues, and leaves out libraries. page is the address of the element's document. If no file is
// known, the chain has at most the name of the element's component.
func (r *Resolver) Chain(ctx context.Context, page string, clues []Clue) (chain Chain) {
	for _, clue := range clues {
		link := r.follow(ctx, page, clue)
		if link.File == "" || isLibrary(link.File) {
			continue
		}
		if link.Wraps = clue.Wraps; clue.Template {
			link.Line, link.Wraps = readTemplate(r.fileText(ctx, page, clue.File), clue)
		}
		if link.Component = clue.Component; clue.Ancestor {
			link.Line = 0
		}
		chain = append(chain, link)
	}
	if len(chain) == 0 && len(clues) > 0 {
		return Chain{{Location: Location{Component: clues[0].Component}}}
	}
	return chain
}

// Split parts the wrappers, such as a design system's button, from the uses. Both have the nearest first.
func (c Chain) Split() (wrappers, uses Chain) {
	first := max(0, slices.IndexFunc(c, func(l Link) bool { return !l.Wraps }))
	return c[:first], c[first:]
}

// Nearest is the first use: the place that makes the element differ from others of its kind.
func (c Chain) Nearest() Location {
	if _, uses := c.Split(); len(uses) > 0 {
		return uses[0].Location
	}
	return Location{}
}

// Lines has a line for each link.
func (c Chain) Lines() (lines []string) {
	for _, link := range c {
		lines = append(lines, link.String())
	}
	return lines
}
