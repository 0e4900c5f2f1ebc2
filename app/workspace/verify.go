package workspace

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"sync"

	"porthole/app/afterturn/evidence"
	"porthole/app/engines"
	"porthole/app/project"
	"porthole/app/project/devserver"
	"porthole/app/project/samedata"
	"porthole/journeys/draft"
	"porthole/journeys/library"
	"porthole/journeys/replay"
	"porthole/journeys/secrets"
	"porthole/journeys/verify"
)

func keyOf(dir string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(project.RealPath(dir))))
}

// Flows are those that were remembered in the project that dir belongs to. Its worktrees share them.
func (h *Host) Flows(dir string) verify.Memory {
	return verify.Memory{Dir: filepath.Join(h.Dirs.Data, "verify", keyOf(secrets.ProjectKey(dir)), "flows")}
}

// A Walk says how an app is walked.
type Walk struct {
	// Base is the site. If it is "", the folder's own is found.
	Base    string
	Pages   replay.PageSource
	Secrets replay.Secrets
	// Engine is that of Pages, by default the project's first. Unless it is Alone, the project's others are walked too.
	Engine engines.Name
	Alone  bool
	// Adjust, which may be nil, has the last word on the options.
	Adjust func(*verify.Options)
}

// The baselines of a folder. The one that follows its turns is out of an agent's reach.
const (
	CommandBaseline = "baseline"
	TurnBaseline    = "turns"
)

// ErrNoSite means that there is no app to walk.
var ErrNoSite = errors.New("no server of this project is running")

// Evidence returns the keeper of one of the folder's baselines.
func (s *Site) Evidence(baseline string, walk Walk) evidence.Keeper {
	store := filepath.Join(s.host.Dirs.Data, "verify", keyOf(s.Dir), baseline)
	return s.inEngines(evidence.Keeper{Dir: s.Dir, Store: store, Options: func(ctx context.Context) (verify.Options, error) { return s.verifyOptions(ctx, walk) }}, walk)
}

func (s *Site) verifyOptions(ctx context.Context, walk Walk) (o verify.Options, err error) {
	config, err := project.Load(s.Dir)
	if err != nil {
		return o, err
	}
	memory := s.host.Flows(s.Dir)
	flows, damage := memory.Flows()
	base := walk.Base
	if base == "" {
		base = s.usedSite(ctx, flows)
	}
	if base == "" {
		return o, fmt.Errorf(`%w: start it, or list it under "servers" in %s`, ErrNoSite, project.ConfigFile)
	}
	if !devserver.Answers(ctx, base) {
		return o, fmt.Errorf("%w at %s: start it", ErrNoSite, base)
	}
	o = verify.Options{
		Pages: walk.Pages, Flows: flows, Forgot: memory.Forgot, Restores: config.Data != project.Data{},
		Replay: replay.Options{
			Library: library.New(s.Dir), Secrets: walk.Secrets, Base: base, CheckSite: s.CheckSite,
			Wrap: func(ctx context.Context, work func(context.Context) error) error {
				return s.SameDataAt(ctx, base, work)
			},
		},
	}
	if damage != nil {
		o.Notes = []string{damage.Error()}
	}
	for _, ignored := range config.Verify.Ignore {
		o.Ignore = append(o.Ignore, verify.Ignored(ignored))
	}
	if s.host.Traces != nil {
		o.Queries = s.host.Traces.Queries
	}
	if walk.Adjust != nil {
		walk.Adjust(&o)
	}
	if o.Replay.CheckSite != nil {
		err = o.Replay.CheckSite(ctx, base)
	}
	return o, err
}

// usedSite is the folder's app, or else where it was last used: nothing ties a server in a container to its folder.
func (s *Site) usedSite(ctx context.Context, flows []verify.Flow) string {
	used := ""
	for _, entry := range library.New(s.Dir).List() {
		if entry.Journey != nil && used == "" {
			used = entry.Journey.Origin
		}
	}
	if len(flows) > 0 {
		used = flows[0].Origin
	}
	return cmp.Or(s.Base(ctx, used), used)
}

// walk is how a workspace walks its app: out of sight, and passing no gate.
func (w *Workspace) walk(adjust func(*verify.Options)) Walk {
	return Walk{Pages: w.background, Engine: w.Engine(), Secrets: w.Journeys.KnownSecrets(), Adjust: func(o *verify.Options) {
		o.Replay.Gate = func(context.Context, library.Gate) error { return verify.ErrGate }
		adjust(o)
	}}
}

// turnEvidence lets the person's own use of the app end the walk after a turn.
type turnEvidence struct {
	evidence.Keeper
	interruptible func(context.Context) (context.Context, func())
}

func (e turnEvidence) AfterTurn(ctx context.Context, filesBefore string) verify.Result {
	if e.interruptible != nil {
		var done func()
		ctx, done = e.interruptible(ctx)
		defer done()
	}
	result := e.InEach(func(k evidence.Keeper) verify.Result { return k.AfterTurn(ctx, filesBefore) })
	if cause := context.Cause(ctx); cause != nil && result.Verdict == verify.Unknown {
		return verify.Undecided(cause.Error())
	}
	return result
}

// verifyForAgent compares the app with how it was when the turn began, or else with the baseline that the agent took.
func (w *Workspace) verifyForAgent(ctx context.Context, record bool) (verify.Result, error) {
	ctx = samedata.ForVerify(ctx)
	if !w.parts.verifies() {
		keeper := w.Evidence(CommandBaseline, w.walk(func(o *verify.Options) { o.NoPictures = true }))
		return keeper.InEach(func(k evidence.Keeper) verify.Result { return compareOrRecord(ctx, k, record) }), nil
	}
	if record {
		return verify.Result{}, errors.New("Porthole keeps this project's baseline itself, from before each turn")
	}
	keeper := w.Evidence(TurnBaseline, w.walk(func(o *verify.Options) { o.JourneysJudged, o.NoPictures = true, true }))
	return keeper.InEach(func(k evidence.Keeper) verify.Result {
		b, err := verify.Load(k.Store)
		if err != nil {
			return verify.Undecided("There was no baseline when this turn began. Porthole takes one after it.")
		}
		result, _ := k.CompareWith(ctx, b)
		return result
	}), nil
}

func compareOrRecord(ctx context.Context, keeper evidence.Keeper, record bool) verify.Result {
	b, err := verify.Load(keeper.Store)
	if err == nil && !record {
		result, _ := keeper.CompareWith(ctx, b)
		return result
	}
	damaged := errors.Is(err, verify.ErrDamaged)
	if b, err = keeper.Record(ctx, nil); err != nil {
		return verify.Undecided(err.Error())
	}
	result := b.Summary(map[bool]verify.Verdict{true: verify.Same, false: verify.Unknown}[record])
	if damaged && !record {
		result.Notes = append(result.Notes, "The baseline was damaged.")
	}
	result.Notes = append(result.Notes, fmt.Sprintf("A baseline of %s has been taken now. Later calls compare with it.", result.Walked))
	return result
}

// A rememberer keeps what is done in one browser, without making a step wait for the disk.
type rememberer struct {
	memory  func() verify.Memory
	session string
	writing sync.WaitGroup

	mu     sync.Mutex
	latest *draft.Draft
	busy   bool
}

func (h *Host) rememberer(dir string) *rememberer {
	return &rememberer{memory: sync.OnceValue(func() verify.Memory { return h.Flows(dir) }), session: rand.Text()}
}

func (r *rememberer) remember(done draft.Draft) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.latest = &done; !r.busy {
		r.busy = true
		r.writing.Go(r.write)
	}
}

func (r *rememberer) write() {
	for {
		r.mu.Lock()
		done := r.latest
		r.latest, r.busy = nil, done != nil
		r.mu.Unlock()
		if done == nil {
			return
		}
		if err := r.memory().Keep(r.session, verify.FlowsOf(*done)); err != nil {
			slog.Debug("cannot remember a flow", "error", err)
		}
	}
}
