package verify

import (
	"context"
	"fmt"
	"image"
	"net/http"
	"slices"
	"strings"

	"porthole/browserpane/history"
)

// A page's layout on a phone follows from its markup, its data and its files. Laying it out twice more is a third of a
// walk, so a comparison leaves that out where all three are as they were in the baseline.

const phoneWidth = 390

var onPhone = fmt.Sprintf(" at %d px", phoneWidth)

// noteFiles keeps the checksums of the scripts, styles, fonts and pictures among some requests, and returns those of
// the data.
func (w *walker) noteFiles(requests []history.Request) (data []uint32) {
	w.newFiles = w.newFiles || len(requests) >= history.MaxRequests/2 // some may have been dropped
	for _, r := range requests {
		path, _, _ := strings.Cut(r.URL, "?")
		switch isCode := code.MatchString(path) || strings.Contains(r.MIME, "javascript") || strings.Contains(r.MIME, "css"); {
		case r.Status == http.StatusNotModified && w.cached[r.URL] != 0:
			data = append(data, w.cached[r.URL])
		case r.Status != http.StatusOK || strings.Contains(r.MIME, "html") || !strings.HasPrefix(r.URL, "http"):
		case r.Ended.IsZero() || r.Cancelled:
			w.newFiles = w.newFiles || isCode
		case isCode || assets.MatchString(r.MIME):
			w.newFiles = w.newFiles || !w.servedBefore[r.Checksum]
			w.baseline.Served[r.Checksum] = true
		default:
			data, w.cached[r.URL] = append(data, r.Checksum), r.Checksum
		}
	}
	return data
}

// lookAsPhone adds the faults that the page has at a phone's width. It may leave the page at that width.
func (o *observer) lookAsPhone(ctx context.Context, seen *Observation, markup string) {
	size := o.page.Viewport()
	if size.X <= phoneWidth {
		return
	}
	slices.Sort(o.data)
	source := digest([]any{markup, slices.Compact(o.data)})
	for _, before := range o.known.at(seen.Step) {
		if before.Source == source && o.servedBefore != nil && !o.newFiles && !o.known.Broken {
			seen.Source = source
			seen.Faults = append(seen.Faults, slices.DeleteFunc(slices.Clone(before.Faults), func(f Fault) bool { return !strings.HasSuffix(f.Subject, onPhone) })...)
			return
		}
	}
	if _, err := o.page.SetViewport(ctx, image.Pt(phoneWidth, size.Y)); err != nil {
		return
	}
	if misfits, err := o.page.Misfits(ctx); err == nil {
		seen.Source, seen.Faults = source, append(seen.Faults, defects(misfits, onPhone)...)
	}
	o.noteFiles(o.page.Requests(o.seq))
}
