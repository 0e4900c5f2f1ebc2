package workspace

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"porthole/app/afterturn"
	"porthole/app/afterturn/evidence"
	"porthole/app/project"
	"porthole/app/store"
	"porthole/journeys/secrets"
	"porthole/journeys/verify"
)

// A Follower tests the turns of the agents in one folder without the app, and keeps that folder's baseline. The agents
// are numbered from 0. It is safe for concurrent use, with one call at a time for each agent.
type Follower struct {
	host     *Host
	dir      string
	browsers Browsers
	servers  *ownServers

	mu     sync.Mutex
	agents map[int]*followed
	walk   *baselineWalk // the latest
}

type followed struct {
	*Private
	inTurn, ending, fixing bool
}

// A baselineWalk takes the baseline in the background.
type baselineWalk struct {
	restores bool
	cancel   context.CancelFunc
	done     chan struct{}
}

// stop returns once the data is back.
func (w *baselineWalk) stop() {
	w.cancel()
	<-w.done
}

// Follow returns a follower that has started nothing.
func (h *Host) Follow(dir string, browsers Browsers) *Follower {
	none := &baselineWalk{cancel: func() {}, done: make(chan struct{})}
	close(none.done)
	return &Follower{host: h, dir: dir, browsers: browsers, servers: &ownServers{host: h, dir: dir}, agents: map[int]*followed{}, walk: none}
}

func (f *Follower) name(agent int) string { return fmt.Sprint(keyOf(f.dir), "-", agent) }

func (f *Follower) pictures(agent int) string {
	return filepath.Join(f.host.Dirs.Cache, "turns", f.name(agent))
}

// Untested reports whether an agent has a turn that was never tested, or a failure that stands.
func (f *Follower) Untested(agent int) bool { return afterturn.Untested(f.host.backlog(f.name(agent))) }

// Begin notes the project as a turn finds it. It waits for no baseline. fix is set for Porthole's own request.
func (f *Follower) Begin(ctx context.Context, agent int, fix bool) error {
	a, err := f.enter(agent, fix)
	if err != nil {
		return err
	}
	turn := f.turn(fix)
	a.AfterTurn.Begin(ctx, turn)
	if fix || !turn.Verify {
		return nil
	}
	_ = os.RemoveAll(f.pictures(agent)) // there may be none
	// Read before the agent goes on: a baseline of its first edit would hide that edit.
	files := f.fingerprint(ctx)
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.walkingLocked() && !f.anyLocked(func(other *followed) bool { return other.ending }) {
		f.refreshLocked(a, false, func(context.Context) string { return files })
	}
	return nil
}

// TakeNote returns, once, what an agent should hear with its next prompt.
func (f *Follower) TakeNote(agent int) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	if a := f.agents[agent]; a != nil {
		return a.AfterTurn.TakeUnreached()
	}
	return ""
}

// turn has all on that the person has not switched off in the window: `porthole setup` was their yes.
func (f *Follower) turn(fix bool) afterturn.Turn {
	on := func(preference string) bool {
		return !slices.ContainsFunc([]string{project.RealPath(f.dir), secrets.ProjectKey(f.dir)}, func(dir string) bool {
			return store.ProjectPreference(f.host.Dirs.Data, dir, preference) == "off"
		})
	}
	return afterturn.Turn{Test: on(replayPreference), Verify: on(verifyPreference), Automatic: fix}
}

func (f *Follower) enter(agent int, fix bool) (*followed, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.agents[agent] == nil {
		p, err := f.host.private(f.dir, f.browsers, IdleLimit, parts{
			verifies:     func() bool { return true },
			startServers: f.servers.start,
			backlog:      f.host.backlog(f.name(agent)),
			output:       afterturn.Output{SavePicture: func(png []byte) (string, string) { return savePicture(f.pictures(agent), png) }},
		}, nil)
		if err != nil {
			return nil, err
		}
		f.agents[agent] = &followed{Private: p}
	}
	f.yieldLocked()
	a := f.agents[agent]
	a.inTurn, a.fixing = true, fix
	return a, nil
}

func savePicture(dir string, png []byte) (name, path string) {
	name = fmt.Sprintf("%.8x.png", sha256.Sum256(png))
	path = filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(path, png, 0o600)); err != nil {
		logFailure("keep a picture", err)
		return "", ""
	}
	return name, path
}

const howToAccept = "\nIf the app is meant to be like this, run `porthole turn accept`."

// End tests a turn that has begun. It returns what is to go back to the agent, or else what the person should hear.
func (f *Follower) End(ctx context.Context, agent int, completed bool) (feedback, notice string) {
	f.mu.Lock()
	a := f.agents[agent]
	if a == nil { // its end hook has overtaken its start
		f.mu.Unlock()
		return "", ""
	}
	a.ending = true
	defer f.servers.hold()()
	f.walk.stop()
	f.mu.Unlock()

	turn := f.turn(a.fixing)
	verifies := turn.Verify
	turn.Verify, turn.Completed = verifies && completed && a.hasApp(ctx), completed
	results := a.AfterTurn.End(ctx, turn)
	feedback, notice = a.TakeResults()
	if notice != "" && slices.ContainsFunc(results.Lines, func(l afterturn.Line) bool { return l.Evidence != nil && l.Evidence.Verdict == verify.Broken }) {
		notice += howToAccept
	}

	f.mu.Lock()
	defer f.mu.Unlock()
	a.ending, a.inTurn = false, feedback != "" && ctx.Err() == nil
	// Whoever gave up on this hook may be about to use the app.
	if verifies && ctx.Err() == nil && !f.anyLocked(func(other *followed) bool { return other.inTurn }) {
		f.refreshLocked(a, true, f.fingerprint)
	}
	return feedback, notice
}

// hasApp is false in a folder that has never shown a web app. The hooks run in every folder, and say nothing there.
func (a *followed) hasApp(ctx context.Context) bool {
	config, _ := project.Load(a.Dir)
	if _, err := os.Stat(a.Turns.Store); err == nil || len(config.Servers) > 0 {
		return true
	}
	return a.isUp(ctx)
}

func (a *followed) isUp(ctx context.Context) bool {
	_, err := a.Turns.Options(ctx)
	return !errors.Is(err, ErrNoSite)
}

func (f *Follower) fingerprint(ctx context.Context) string {
	tree, _ := project.Survey(ctx, f.dir) // the tests after the turn report that
	return tree.Fingerprint()
}

func (f *Follower) anyLocked(is func(*followed) bool) bool {
	for _, a := range f.agents {
		if is(a) {
			return true
		}
	}
	return false
}

// refreshLocked starts to take the baseline of those files. Only while all agents are idle may it put data back.
func (f *Follower) refreshLocked(a *followed, idle bool, files func(context.Context) string) {
	f.walk.stop()
	config, _ := project.Load(f.dir)
	ctx, cancel := context.WithCancel(context.Background())
	walk := &baselineWalk{restores: idle && config.Data != project.Data{}, cancel: cancel, done: make(chan struct{})}
	f.walk = walk
	var untested []string
	for _, each := range f.agents {
		untested = append(untested, each.AfterTurn.UntestedSince())
	}
	release := f.servers.hold()
	go func() {
		defer close(walk.done)
		defer release()
		defer cancel()
		now := files(ctx)
		if b, err := verify.Load(a.Turns.Store); err == nil {
			// It would take in what a turn broke that was stopped, or whose checks failed.
			hides := b.Files != now && slices.ContainsFunc(untested, func(since string) bool { return since != "" && since != now })
			// It would drop the journeys and flows that it may not walk now.
			loses := b.Files == now && !idle && config.Data != project.Data{}
			// Starting the servers, only to look for new flows, would take their ports for nothing.
			fresh := b.Files == now && !a.isUp(ctx)
			if hides || loses || fresh {
				return
			}
		}
		// An untrusted server is no reason to leave out a site that runs.
		_ = f.servers.ready(ctx)
		if err := f.keeperOf(a.Turns, now, walk.restores).RefreshAll(ctx); err != nil {
			slog.Info("no baseline was taken", "error", err) // the next turn's notice says why
		}
	}()
}

// keeperOf returns a keeper that records only those files. Unless it restores, it leaves out all that needs a restore.
func (f *Follower) keeperOf(keeper evidence.Keeper, files string, restores bool) evidence.Keeper {
	options := keeper.Options
	keeper.Options = func(ctx context.Context) (verify.Options, error) {
		if f.fingerprint(ctx) != files {
			return verify.Options{}, evidence.ErrEdited
		}
		o, err := options(ctx)
		if !restores {
			if o.Restores {
				o.Flows = slices.DeleteFunc(o.Flows, func(flow verify.Flow) bool { return flow.Kind != verify.Page })
			}
			o.Restores, o.Replay.Wrap = false, nil
		}
		return o, err
	}
	return keeper
}

// Yield ends a walk that puts data back, and returns once it has.
func (f *Follower) Yield() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.yieldLocked()
}

func (f *Follower) yieldLocked() {
	if f.walk.restores {
		f.walk.stop()
	}
}

func (f *Follower) walkingLocked() bool {
	select {
	case <-f.walk.done:
		return false
	default:
		return true
	}
}

// Walked returns a channel that is closed once the baseline that is being taken, if any, is done with.
func (f *Follower) Walked() <-chan struct{} {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.walk.done
}

// Close ends the walk and frees the browsers. No other call may be under way.
func (f *Follower) Close() {
	f.walk.stop()
	for _, a := range f.agents {
		a.Close()
	}
}
