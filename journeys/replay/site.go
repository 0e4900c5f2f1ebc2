package replay

import (
	"context"
	"maps"
	"slices"

	"porthole/journeys"
)

// A SiteCheck returns why a replay must not test the site at an origin, or nil.
type SiteCheck func(ctx context.Context, origin string) error

// checkSite asks once in a run about each origin.
func (r *Run) checkSite(ctx context.Context, address string) error {
	origin := journeys.Origin(address)
	if r.options.CheckSite == nil || origin == "" {
		return nil
	}
	if _, asked := r.watch.sites[origin]; !asked {
		r.watch.sites[origin] = r.options.CheckSite(ctx, origin)
	}
	if err := r.watch.sites[origin]; err != nil {
		return cannotRun{err}
	}
	return nil
}

// warnOfSites names the sites that a page called, as it does its API, although the replay must not test them.
func (r *Run) warnOfSites(ctx context.Context) {
	for _, origin := range slices.Sorted(maps.Keys(r.watch.origins)) {
		if _, asked := r.watch.sites[origin]; asked {
			continue
		}
		if err := r.checkSite(ctx, origin); err != nil {
			r.warnings = append(r.warnings, "the page sent requests to "+origin+", but "+err.Error())
		}
	}
}
