package verify

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"porthole/browserpane/inpage"
	"porthole/browserpane/redact"
	"porthole/journeys"
	"porthole/journeys/draft"
)

const (
	// MaxPages bounds the pages that are walked signed out, and those that are walked signed in.
	MaxPages = 25
	// maxNewPages bounds the pages, behind links that the baseline did not have, that are added in a comparison.
	maxNewPages = 8
	perRoute    = 2
	// perFolder holds back names that are really ids, as in /teas/sencha.
	perFolder = 5
)

// walkPages opens each page in one browser. When they run out it asks for more, until there are none.
func (w *walker) walkPages(ctx context.Context, records []Record, signedIn bool, more func(signedIn bool) []Record, done func(Record, Walk)) error {
	next := func() bool {
		if len(records) == 0 && more != nil {
			records = more(signedIn)
		}
		return len(records) > 0
	}
	if !next() {
		return nil
	}
	s, release, refused, err := w.begin(ctx, Flow{SignedIn: signedIn})
	defer release()
	for ; err == nil && next(); records = records[1:] {
		record := records[0]
		if refused != nil {
			done(record, *refused)
			continue
		}
		w.progress(record.Flow)
		// With routes in the fragment, a page would otherwise show what the one before it left in memory.
		if strings.Contains(record.Flow.Steps[0].Do.URL, "#") {
			_ = s.page.Unload(ctx) // there may be no page yet
		}
		if s.page.Viewport().X == phoneWidth {
			_ = s.run.Size(ctx, s.page) // the next page reports a browser that is gone
		}
		o := w.observer(s.page, record)
		if stop := s.run.Do(ctx, 1, record.Flow.Steps[0].Do); stop != nil && fatal(stop) != nil {
			return fatal(stop)
		} else if stop != nil && s.page.State().LoadError == "" {
			done(record, *notBegun(stop.Reason, stop)) // such as a link that leaves the site
			w.noteFiles(s.page.Requests(o.seq))
			continue
		}
		s.awaitQuiet(ctx)
		wanted := record.Flow.Steps[0].Do.URL
		locked := (wanted == "/" || wanted != w.path(s.page.State().URL)) && s.page.AsksToSignIn(ctx)
		if o.observe(ctx, 1, "", true).AsksToSignIn = locked; ctx.Err() != nil {
			return context.Cause(ctx)
		}
		o.walk.Wrote = false // a page that posts as it loads has not changed what the next one shows
		done(record, o.walk)
	}
	return err
}

// A frontier chooses which of the links that were seen are followed.
type frontier struct {
	signedIn bool
	waiting  []string
	seen     map[string]bool
	// walked counts the pages of each route, and of each folder.
	walked map[string]int
	room   int
}

func newFrontier(signedIn bool, room int) *frontier {
	return &frontier{signedIn: signedIn, seen: map[string]bool{}, walked: map[string]int{}, room: room}
}

var (
	unsafeLink = regexp.MustCompile(`(?i)(log|sign)[ _-]?(out|off)|delete|destroy|remove|purge|revoke|unsubscribe|deactivate|[?&](action|do|op)=`)
	// Journeys open these to begin with known data.
	resetLink = regexp.MustCompile(`(?i)/_*((db|data\w*)[_-])?(reset|(re)?seed|flush)([_-]?(db|data\w*))?(\.\w+)?/?$`)
	fileLink  = regexp.MustCompile(`(?i)\.(pdf|zip|gz|tgz|tar|bundle|png|jpe?g|gif|svg|webp|ico|mp[34]|csv|xlsx?|docx?|rss|atom|xml|json|txt|patch|diff)$`)
)

func (f *frontier) offer(link inpage.Link) {
	path, _, _ := strings.Cut(link.Path, "?")
	if f.seen[link.Path] || !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") || strings.Contains(link.Path, redact.Hidden) {
		return
	}
	f.seen[link.Path] = true
	if !unsafeLink.MatchString(link.Path+" "+link.Text) && !draft.SoundsRisky(link.Text) && !resetLink.MatchString(path) && !fileLink.MatchString(path) {
		f.waiting = append(f.waiting, link.Path)
	}
}

func folderOf(address string) string {
	path, _, _ := strings.Cut(routeOf(address), "?")
	path = strings.TrimSuffix(path, "/")
	return "in " + path[:strings.LastIndexByte(path, '/')+1]
}

func (f *frontier) count(address string) {
	f.seen[address] = true
	f.walked[routeOf(address)]++
	f.walked[folderOf(address)]++
}

// next returns the most different of the pages that wait, or none.
func (f *frontier) next() []Record {
	f.waiting = slices.DeleteFunc(f.waiting, func(address string) bool {
		return f.walked[routeOf(address)] >= map[bool]int{false: perRoute, true: 1}[strings.Contains(address, "?")]
	})
	if len(f.waiting) == 0 || f.room == 0 {
		return nil
	}
	rank := func(address string) int {
		return 4*f.walked[routeOf(address)] + 2*strings.Count(address, "?") + f.walked[folderOf(address)]/perFolder*3
	}
	best := slices.MinFunc(f.waiting, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	f.waiting = slices.DeleteFunc(f.waiting, func(address string) bool { return address == best })
	f.count(best)
	f.room--
	return []Record{{Flow: pageFlow(best, f.signedIn)}}
}

// A crawl follows links signed out, and signed in.
type crawl map[bool]*frontier

func newCrawl(room int) crawl {
	return crawl{false: newFrontier(false, room), true: newFrontier(true, room)}
}

func (c crawl) next(signedIn bool) []Record { return c[signedIn].next() }

// follow offers where a walk went, and the links that it saw.
func (c crawl) follow(flow Flow, walk Walk) {
	_, signInStep := findSignIn(flow.Steps)
	f := c[flow.SignedIn || signInStep > 0]
	for _, seen := range walk.Seen {
		// An address that was reached by a POST, or whose id was made by one, may not be there to GET.
		made := walk.Wrote && routeOf(seen.URL) != seen.URL
		if flow.Kind != Page && (seen.Step == signInStep || !seen.posted() && !made) {
			f.offer(inpage.Link{Path: seen.URL})
		}
		if flow.Kind == Page || !flow.writes() {
			for _, link := range seen.Links {
				f.offer(link)
			}
		}
	}
}

// followOpened offers the addresses that a flow opens before any gate, in place of a walk.
func (c crawl) followOpened(flow Flow) {
	f := c[signInOf(flow.Steps) != nil]
	for _, step := range flow.Steps {
		if step.Do.Gate {
			return
		}
		if step.Do.Action == journeys.Open && !strings.Contains(step.Do.URL, "{{") {
			f.offer(inpage.Link{Path: step.Do.URL})
		}
	}
}

// unreached counts the linked pages that did not fit.
func (c crawl) unreached() (n int) {
	for _, f := range c {
		if f.room == 0 {
			n += len(f.waiting)
		}
	}
	return n
}

// Overgrown reports whether comparisons have added so many pages that it is time to choose among them again.
func (b *Baseline) Overgrown() bool {
	return len(only(b.Records, func(r Record) bool { return r.Flow.Kind == Page && !r.Broken })) > 2*(MaxPages+maxNewPages)
}
