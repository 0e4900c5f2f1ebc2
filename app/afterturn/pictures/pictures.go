// Package pictures takes a picture of a thread's page before and after each turn, and says what changed.
package pictures

import (
	"context"
	"errors"
	"image"
	"net/url"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"porthole/app/project/devserver"
	"porthole/browserpane"
	"porthole/internal/local"
)

const (
	// beforeLimit is how long a page that hangs may hold a message back.
	beforeLimit = 3 * time.Second
	afterLimit  = 90 * time.Second
	serverLimit = 20 * time.Second
)

// A Comparison without regions, and without a problem, means that nothing changed.
type Comparison struct {
	URL string `json:"url"`
	// Before, After and Difference are the names of pictures, of Width by Height pixels, Scale of them to a CSS pixel.
	Before     string   `json:"before,omitempty"`
	After      string   `json:"after,omitempty"`
	Difference string   `json:"difference,omitempty"`
	Width      int      `json:"width,omitempty"`
	Height     int      `json:"height,omitempty"`
	Scale      float64  `json:"scale,omitempty"`
	Regions    []Region `json:"regions,omitempty"`
	// Note says why the page was not reloaded.
	Note string `json:"note,omitempty"`
	// Problem says why there is no second picture.
	Problem string `json:"problem,omitempty"`
}

// A Region is a box around changes, in the pictures' pixels.
type Region struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

// A Pair holds the first picture of the turn under way.
type Pair struct {
	Dir     string
	Servers *devserver.Manager
	Browser *browserpane.Browser
	// Save keeps a picture, and returns its name.
	Save func(image.Image) (string, error)

	before atomic.Pointer[browserpane.Portrait]
	taken  atomic.Pointer[Comparison]
	broken atomic.Pointer[breakage]
}

// Before keeps a picture of the pane, if there is one and it shows a local page.
func (s *Pair) Before(ctx context.Context, pane *browserpane.Pane) {
	s.before.Store(nil)
	s.taken.Store(nil)
	if broken := s.broken.Load(); broken != nil && (pane == nil || pane.State().URL != broken.url) {
		s.broken.Store(nil) // the person has left that page
	}
	if pane == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, beforeLimit)
	defer cancel()
	if portrait, err := pane.Portrait(ctx); err == nil {
		s.before.Store(portrait)
	}
}

// Forget drops the first picture, after a turn that changed no file. The page is then left as it is.
func (s *Pair) Forget() { s.before.Store(nil) }

// Refresh has the pane show files that changed outside a turn, by the same careful reload as After.
func (s *Pair) Refresh(ctx context.Context, pane *browserpane.Pane) {
	ctx, cancel := context.WithTimeout(ctx, afterLimit)
	defer cancel()
	if s.Servers.Settle(ctx, s.Dir) != nil || pane == nil {
		return
	}
	if portrait, err := pane.Portrait(ctx); err == nil && s.awaitRebuild(ctx, portrait.URL) == nil {
		_, _ = portrait.Again(ctx) // the person can reload it too
	}
}

// After returns the comparison, if there is one to show. It takes the second picture, unless TakeAndCheck has.
func (s *Pair) After(ctx context.Context) (Comparison, bool) {
	s.take(ctx)
	if taken := s.taken.Swap(nil); taken != nil && ctx.Err() == nil {
		return *taken, true
	}
	return Comparison{}, false
}

// take takes the second picture once the dev server has rebuilt, which reloads the page. Either picture may be nil.
func (s *Pair) take(ctx context.Context) (before, after *browserpane.Portrait) {
	before = s.before.Swap(nil)
	if before == nil || ctx.Err() != nil {
		return before, nil
	}
	limited, cancel := context.WithTimeoutCause(ctx, afterLimit, errors.New("the page did not answer in time"))
	defer cancel()
	var comparison Comparison
	err := s.awaitRebuild(limited, before.URL)
	if err == nil {
		after, err = before.Again(limited)
	}
	if err == nil {
		comparison, err = s.compare(before, after)
	}
	if err != nil {
		comparison = Comparison{Problem: err.Error()}
	}
	comparison.URL = s.Browser.Redact(before.URL)
	if !errors.Is(err, browserpane.ErrTakenOver) {
		s.taken.Store(&comparison)
	}
	return before, after
}

func (s *Pair) compare(before, after *browserpane.Portrait) (Comparison, error) {
	var c Comparison
	if after.NotReloaded != "" {
		c.Note = "The page was not reloaded, since " + after.NotReloaded + "."
	}
	for _, box := range changedRegions(before.Picture, after.Picture, after.Scale) {
		c.Regions = append(c.Regions, Region{box.Min.X, box.Min.Y, box.Dx(), box.Dy()})
	}
	if len(c.Regions) == 0 {
		return c, nil
	}
	c.Width, c.Height, c.Scale = after.Picture.Rect.Dx(), after.Picture.Rect.Dy(), after.Scale
	var saving errgroup.Group
	for name, picture := range map[*string]*image.RGBA{&c.Before: before.Picture, &c.After: after.Picture, &c.Difference: difference(before.Picture, after.Picture)} {
		saving.Go(func() (err error) {
			*name, err = s.Save(picture)
			return err
		})
	}
	err := saving.Wait()
	return c, err
}

func (s *Pair) awaitRebuild(ctx context.Context, address string) error {
	if err := s.Servers.Settle(ctx, s.Dir); err != nil {
		return err
	}
	devserver.AwaitQuiet(ctx, s.Dir)
	if s.Browser.Answers(ctx, address) || !local.IsLocalName(hostOf(address)) {
		return nil
	}
	return devserver.Await(ctx, local.Origin(address), serverLimit)
}

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Hostname()
}
