package checkpoints

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Request says what to take back: a turn, some of its files, all turns from it on, or an undo.
type Request struct {
	Turn int `json:"turn,omitempty"`
	// Paths, if there are any, are the only ones.
	Paths []string `json:"paths,omitempty"`
	// Later takes the later turns back too.
	Later bool `json:"later,omitempty"`
	// Redo is the number of an undo.
	Redo int `json:"redo,omitempty"`
}

func (r Request) takes(name path) bool {
	return len(r.Paths) == 0 || slices.Contains(r.Paths, string(name))
}

// An Undo is one that was made.
type Undo struct {
	// Number counts the thread's undos, from 1.
	Number int     `json:"number"`
	Asked  Request `json:"asked"`
	// Writes are those that have not been redone.
	Writes []Write `json:"writes"`
	// Data names where the app's data that it displaced is kept, if it put that back too.
	Data string `json:"data,omitempty"`
}

// A Write is what an undo does to one path, and for which turns.
type Write struct {
	Edit
	Turns []int `json:"turns"`
}

// A Left is a file that is left as it is.
type Left struct {
	Path string `json:"path"`
	Why  string `json:"why"`
}

// A Plan is what a request would do, or has done.
type Plan struct {
	Asked  Request `json:"asked"`
	Writes []Write `json:"writes"`
	Left   []Left  `json:"left"`
	// Merged are the files that keep later edits.
	Merged []string `json:"merged"`
	// Undo is the number of the undo that was made or redone, or 0.
	Undo int `json:"undo"`
}

// Paths lists the files that are taken back.
func (p Plan) Paths() (paths []string) {
	for _, write := range p.Writes {
		paths = append(paths, string(write.Path))
	}
	return paths
}

// about is the same for an undo and for the redo of all of it.
func (p Plan) about() string {
	hash := sha256.New()
	for _, write := range p.Writes {
		fmt.Fprintf(hash, "%q %v\n", write.Path, write.Turns)
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

// Undone returns the paths of a turn that are undone, each with the number of its undo.
func (s State) Undone(turn int) map[string]int {
	undone := map[string]int{}
	for _, undo := range s.Undos {
		for _, write := range undo.Writes {
			if slices.Contains(write.Turns, turn) {
				undone[string(write.Path)] = undo.Number
			}
		}
	}
	return undone
}

// ErrInTurn means that the agent has to finish first.
var ErrInTurn = errors.New("Stop the turn first, or let it finish.")

// Preview says what Apply would do now, and changes no file.
func (h History) Preview(ctx context.Context, request Request) (plan Plan, err error) {
	err = h.with(ctx, func(s *session) error {
		plan, _, err = s.plan(request)
		return err
	})
	return plan, err
}

// Apply takes back what can be taken back without losing a later edit, and says what it did.
func (h History) Apply(ctx context.Context, request Request) (done Plan, err error) {
	err = h.with(ctx, func(s *session) error {
		plan, contents, err := s.plan(request)
		if done = plan; err != nil || len(plan.Writes) == 0 {
			return err
		}
		if err := s.keep(plan, contents); err != nil {
			return err
		}
		if s.Pending = &plan; s.save() != nil {
			return fmt.Errorf("nothing was undone, since %s cannot be written", s.Store)
		}
		done, err = s.finish()
		return err
	})
	return done, err
}

// wanted returns, for each path, the edits to take back, the latest first.
func (s *session) wanted(request Request) (map[path][]Write, error) {
	wanted := map[path][]Write{}
	if request.Redo != 0 {
		if request.Redo < 0 || request.Redo > len(s.Undos) {
			return nil, errors.New("That undo is not kept.")
		}
		for _, write := range s.Undos[request.Redo-1].Writes {
			if request.takes(write.Path) {
				wanted[write.Path] = []Write{write}
			}
		}
		return wanted, nil
	}
	if s.Turn(request.Turn) == nil {
		return nil, errors.New("That turn has no checkpoint.")
	}
	for _, turn := range slices.Backward(s.Turns) {
		if turn.Number != request.Turn && (!request.Later || turn.Number < request.Turn) {
			continue
		}
		undone := s.Undone(turn.Number)
		for _, edit := range turn.Edits {
			if undone[string(edit.Path)] == 0 && request.takes(edit.Path) {
				wanted[edit.Path] = append(wanted[edit.Path], Write{edit, []int{turn.Number}})
			}
		}
	}
	return wanted, nil
}

// plan also returns the contents that the store does not have yet.
func (s *session) plan(request Request) (Plan, blobs, error) {
	if s.Open != nil {
		return Plan{}, nil, ErrInTurn
	}
	wanted, err := s.wanted(request)
	if err != nil {
		return Plan{}, nil, err
	}
	plan, contents := Plan{Asked: request}, blobs{}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		present, content, err := s.present(name)
		if unkept := wanted[name][0].Unkept; unkept != "" {
			err = reason(unkept)
		}
		write, merged := Write{Edit: Edit{Path: name, From: present, To: present}}, false
		if err == nil && present.Blob != "" && present.Blob != wanted[name][0].To.Blob {
			contents[present.Blob] = content
		}
		for _, edit := range wanted[name] {
			if err == nil {
				write.To, err = s.revert(edit.Edit, write.To, contents)
				write.Turns, write.Folder, merged = append(write.Turns, edit.Turns...), edit.Folder, write.To != edit.From
			}
		}
		if why, left := errors.AsType[reason](err); left {
			plan.Left = append(plan.Left, Left{string(name), string(why)})
			continue
		} else if err != nil {
			return Plan{}, nil, err
		}
		if plan.Writes = append(plan.Writes, write); merged {
			plan.Merged = append(plan.Merged, string(name))
		}
	}
	s.leaveObstructed(&plan)
	return plan, contents, nil
}

// leave moves a write to the files that are left.
func (p *Plan) leave(name path, why error) {
	p.Writes = slices.DeleteFunc(slices.Clone(p.Writes), func(w Write) bool { return w.Path == name })
	p.Merged = slices.DeleteFunc(p.Merged, func(merged string) bool { return merged == string(name) })
	p.Left = append(p.Left, Left{string(name), why.Error()})
}

// finish writes the pending plan's files, and then records it. It can be run again after a kill.
func (s *session) finish() (Plan, error) {
	s.ctx = context.WithoutCancel(s.ctx)
	plan := *s.Pending
	s.write(&plan)
	switch redo := plan.Asked.Redo; {
	case len(plan.Writes) == 0:
	case redo != 0:
		undo, redone := &s.Undos[redo-1], map[path]bool{}
		for _, write := range plan.Writes {
			redone[write.Path] = true
		}
		undo.Writes = slices.DeleteFunc(undo.Writes, func(w Write) bool { return redone[w.Path] })
		plan.Undo = redo
		s.addNews(true, plan.about(), "I redid what I had undone of "+s.describe(undo.Asked)+". Your changes are back in: "+list(plan.Paths())+".")
	default:
		plan.Undo = len(s.Undos) + 1
		s.Undos = append(s.Undos, Undo{Number: plan.Undo, Asked: plan.Asked, Writes: plan.Writes})
		news := "I undid " + s.describe(plan.Asked) + ". Those changes are gone from: " + list(plan.Paths()) + "."
		for _, left := range plan.Left[:min(len(plan.Left), mostNamed)] {
			news += fmt.Sprintf(" %s was left as it is, since %s.", left.Path, left.Why)
		}
		s.addNews(false, plan.about(), news)
	}
	s.Pending = nil
	return plan, s.save()
}

// NoteData records that the app's data went back with an undo, or with its redo. displaced is for [Undo.Data].
func (h History) NoteData(ctx context.Context, undo int, displaced string) error {
	return h.with(ctx, func(s *session) error {
		asked, redo := s.Undos[undo-1].Asked, displaced == ""
		news := "I put the app's database back as it was before "
		if redo {
			news += "I undid "
		}
		s.Undos[undo-1].Data = displaced
		s.addNews(redo, fmt.Sprint("the data of ", asked.Turn), news+s.describe(Request{Turn: asked.Turn})+".")
		return s.save()
	})
}

func (s *session) describe(request Request) string {
	turn := fmt.Sprintf("your turn for my message %q", s.Turn(request.Turn).Title)
	switch {
	case request.Later:
		return turn + ", and all later turns"
	case len(request.Paths) > 0:
		return "a part of " + turn
	}
	return turn
}

const mostNamed = 30

func list(paths []string) string {
	if len(paths) > mostNamed {
		return fmt.Sprintf("%s and %d more", strings.Join(paths[:mostNamed], ", "), len(paths)-mostNamed)
	}
	return strings.Join(paths, ", ")
}
