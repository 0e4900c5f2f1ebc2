// Package beforeafter pictures a thread's page before and after each turn, and posts what changed.
package beforeafter

import (
	"context"
	"errors"
	"image"
	"log/slog"
	"net/url"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"porthole/app/devserver"
	"porthole/app/panes"
	"porthole/app/store"
	"porthole/app/threads"
	"porthole/browserpane"
	"porthole/internal/local"
)

// Card shows a Comparison in the conversation.
var Card = threads.NewCard[Comparison]("before-after")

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

// A Service holds the first picture of each turn under way.
type Service struct {
	panes   *panes.Manager
	threads *threads.Service
	store   *store.Store
	settle  func(ctx context.Context, folder string) error
	// before maps a thread to its *browserpane.Portrait.
	before sync.Map
}

// New returns a Service. settle waits for the servers that Porthole itself runs in a folder.
func New(manager *panes.Manager, service *threads.Service, st *store.Store, settle func(ctx context.Context, folder string) error) *Service {
	s := &Service{panes: manager, threads: service, store: st, settle: settle}
	service.OnDelete(func(thread threads.Thread) { s.before.Delete(thread.ID) })
	return s
}

// Before keeps a picture of the thread's page, if it shows a local one.
func (s *Service) Before(ctx context.Context, threadID string) {
	s.before.Delete(threadID)
	pane, open := s.panes.Peek(threadID)
	if !open {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, beforeLimit)
	defer cancel()
	if portrait, err := pane.Portrait(ctx); err == nil {
		s.before.Store(threadID, portrait)
	}
}

// After takes the second picture once the dev server has rebuilt, and posts the comparison. Without a first picture
// it does nothing.
func (s *Service) After(ctx context.Context, threadID string) {
	kept, ok := s.before.LoadAndDelete(threadID)
	if !ok || ctx.Err() != nil {
		return
	}
	before := kept.(*browserpane.Portrait)
	limited, cancel := context.WithTimeoutCause(ctx, afterLimit, errors.New("the page did not answer in time"))
	defer cancel()
	comparison, err := s.compare(limited, threadID, before)
	if ctx.Err() != nil || errors.Is(err, browserpane.ErrTakenOver) {
		return
	}
	if err != nil {
		comparison = Comparison{Problem: err.Error()}
	}
	comparison.URL = s.panes.Browser().Redact(before.URL)
	if _, err := Card.Post(s.threads, threadID, comparison); err != nil && !errors.Is(err, store.ErrNotFound) {
		slog.Warn("cannot post the before and after pictures", "error", err)
	}
}

func (s *Service) compare(ctx context.Context, threadID string, before *browserpane.Portrait) (Comparison, error) {
	thread, err := s.threads.Get(threadID)
	if err != nil {
		return Comparison{}, err
	}
	if err := s.awaitRebuild(ctx, thread.Folder, before.URL); err != nil {
		return Comparison{}, err
	}
	after, err := before.Again(ctx)
	if err != nil {
		return Comparison{}, err
	}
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
			*name, err = panes.SavePicture(s.store, threadID, picture)
			return err
		})
	}
	err = saving.Wait()
	return c, err
}

func (s *Service) awaitRebuild(ctx context.Context, folder, address string) error {
	if err := s.settle(ctx, folder); err != nil {
		return err
	}
	devserver.AwaitQuiet(ctx, folder)
	if s.panes.Browser().Answers(ctx, address) || !local.IsLocalName(hostOf(address)) {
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
