package browserpane

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"porthole/browserpane/history"
	"porthole/browserpane/inpage"
	"porthole/internal/local"
	"porthole/internal/text"
)

// MaxCheckedFile is how much of a download a check reads.
const MaxCheckedFile = 5 << 20

// A Condition holds when all of its parts do.
type Condition struct {
	Target Target
	// State is visible if empty; or hidden, absent, enabled, disabled, checked or unchecked.
	State string
	Value *string
	Count *int

	URL, Title string
	// Request is such as "POST /orders 201".
	Request string
	// File is the path or name of a download. Target.Text is then looked for in it.
	File string
	// Claim is set if the condition is meant to prove something, and not only to pace a flow.
	Claim bool
}

// Absent is the state of a target that has not been on the page at any time since the last input.
const Absent = "absent"

// WantsNone reports whether the condition is that its target has no match.
func (c Condition) WantsNone() bool {
	return c.State == "hidden" || c.State == Absent || c.Count != nil && *c.Count == 0
}

// FindsSomething reports whether the condition asks for an element, a request or a file to be there.
func (c Condition) FindsSomething() bool {
	return !c.Target.Empty() && !c.WantsNone() || c.Request+c.File != ""
}

// Check is Verify for a caller that needs only the verdict.
func (pg *Page) Check(ctx context.Context, c Condition) error {
	_, err := pg.Verify(ctx, c)
	return err
}

// Verify waits until a condition holds on the settled page. A condition of absence waits for a quiet page.
func (pg *Page) Verify(ctx context.Context, c Condition) (Effect, error) {
	effect, err := pg.do(ctx, func(a *action) error {
		defer func() { a.pending = a.gaveUp }()
		return a.retry(func() error {
			err := a.awaitSettled()
			for _, part := range []func(*action, Condition) error{checkURL, checkTitle, checkRequest, checkFile, checkTarget, (*action).checkHealth} {
				if err == nil {
					err = part(a, c)
				}
			}
			return err
		})
	})
	effect.Changed = false
	return effect, err
}

func untrue(format string, args ...any) *CheckError {
	return &CheckError{Found: fmt.Sprintf(format, args...)}
}

func checkTarget(a *action, c Condition) error {
	if c.Target.Empty() || c.File != "" {
		return nil
	}
	if c.WantsNone() {
		return checkNone(a, c)
	}
	return a.sawToast(c, checkMatches(a, c))
}

func checkMatches(a *action, c Condition) error {
	found, total, err := a.all(c.Target, inpage.ForCheck)
	if err != nil {
		return err
	}
	count := found.count()
	switch {
	case count == 0:
		return a.summon(c.Target, inpage.ForCheck, &NoMatchError{Target: c.Target, Count: total})
	case c.Count != nil && count != *c.Count:
		return &CheckError{Found: fmt.Sprintf("the count is %d", count), Count: count}
	}
	needsOne := c.Value != nil || c.State != "" && c.State != "visible"
	if count > 1 {
		if needsOne {
			return a.ambiguous(c.Target, found)
		}
		return nil
	}
	e, err := a.element(found)
	var wrong string
	if err == nil && needsOne {
		wrong, err = e.script().Judge(e.handle, c.State, c.Value, c.Target.Match)
	}
	if wrong != "" {
		return &CheckError{Found: wrong, Count: 1}
	}
	if err == nil {
		a.resolved(e)
	}
	return err
}

func checkURL(a *action, c Condition) error {
	if c.URL != "" && !a.isAt(a.rawAddress(), c.URL) {
		return untrue("the address is %s", a.location())
	}
	return nil
}

// addressMatches compares the parts that the pattern gives: a path always, and an origin, query and fragment if it has them.
// A pattern that is neither a path nor a whole address has only to be in the address.
func addressMatches(address, pattern string) bool {
	if !strings.HasPrefix(pattern, "/") && !hasScheme.MatchString(pattern) {
		return strings.Contains(address, pattern)
	}
	has, err := local.ParseURL(address)
	wants, wantsErr := local.ParseURL(pattern)
	if err != nil || wantsErr != nil {
		return address == pattern
	}
	path := func(u *url.URL) string { return "/" + strings.TrimPrefix(u.Path, "/") }
	return path(has) == path(wants) &&
		(wants.Host == "" || strings.EqualFold(originOf(address), originOf(pattern))) &&
		(!strings.Contains(withoutFragment(pattern), "?") || reflect.DeepEqual(has.Query(), wants.Query())) &&
		(!strings.Contains(pattern, "#") || has.Fragment == wants.Fragment)
}

func checkTitle(a *action, c Condition) error {
	if c.Title == "" {
		return nil
	}
	title, err := a.script(nil).Title()
	if err != nil {
		return err
	}
	if same, err := a.script(nil).Compare(title, c.Title, false, ""); err != nil || same {
		return err
	}
	return untrue("the title is %s", Quote(a.RedactText(title)))
}

var requestPattern = regexp.MustCompile(`^\s*(?:([A-Za-z]+)\s+)?(/\S*|https?://\S+)(?:\s+([1-5][\dx]{2}))?\s*$`)

func checkRequest(a *action, c Condition) error {
	if c.Request == "" {
		return nil
	}
	parts := requestPattern.FindStringSubmatch(c.Request)
	if parts == nil {
		return refused(`request reads like "POST /orders 201", not %s`, Quote(c.Request))
	}
	method, address, status := parts[1], parts[2], parts[3]
	var near, others []string
	for _, r := range a.Requests(locked(a.pane, func() int { return a.pane.lastInput })) {
		line := r.Method + " " + strings.TrimPrefix(r.URL, a.origin) + " " + r.Outcome()
		if raw, _ := a.pane.RawRequest(r.Seq); !a.isAt(cmp.Or(raw.URL, r.URL), address) {
			others = append(others, line)
			continue
		}
		code := strconv.Itoa(r.Status)
		answered := status == "" && r.Status > 0 && !r.Failed() && (!r.Mocked || r.Status < http.StatusBadRequest) || status != "" && strings.HasPrefix(code, strings.TrimRight(status, "x")) && r.Error == ""
		if answered && (method == "" || strings.EqualFold(method, r.Method)) {
			return nil
		}
		near = append(near, line)
	}
	if len(near) == 0 {
		near = others
	}
	if len(near) == 0 {
		return untrue("no request was made")
	}
	return untrue("the requests were %s", strings.Join(near[max(0, len(near)-3):], ", "))
}

func checkFile(a *action, c Condition) error {
	if c.File == "" {
		return nil
	}
	events := a.pane.rawEvents(0)
	slices.Reverse(events)
	i := slices.IndexFunc(events, func(e history.Event) bool {
		return e.Local && e.Path != "" && (e.Path == c.File || suggestedName(e.Path) == c.File || filepath.Base(e.Path) == c.File)
	})
	if i < 0 {
		return untrue("no file %s has been downloaded", Quote(c.File))
	}
	if c.Target.Text == "" {
		return nil
	}
	file, err := os.Open(events[i].Path)
	if err != nil {
		return err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxCheckedFile))
	if err != nil {
		return err
	}
	content := string(data)
	// In a CSV file a comma separates two numbers, and is not part of one.
	if strings.EqualFold(filepath.Ext(events[i].Path), ".csv") && !strings.Contains(c.Target.Text, ",") {
		content = strings.ReplaceAll(content, ",", " , ")
	}
	if has, err := a.script(nil).Compare(content, c.Target.Text, true, c.Target.Match); err != nil || has {
		return err
	}
	return untrue("the file begins %s", Quote(text.Cut(a.RedactText(string(data)), 120)))
}

var copyNumber = regexp.MustCompile(` \(\d+\)(\.[^.]*)?$`)

// suggestedName undoes the numbering that keeps downloads apart.
func suggestedName(path string) string { return copyNumber.ReplaceAllString(filepath.Base(path), "$1") }
