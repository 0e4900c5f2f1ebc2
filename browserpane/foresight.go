package browserpane

// A foresight has the page go on from a target's only match to the questions that the step would ask next, since a
// trip to the page costs more than any of them. See inpage/src/foresight.ts.
type foresight struct {
	Use      use           `json:"use"`
	Offset   *Point        `json:"offset"`
	Describe *describeArgs `json:"describe"`
}

// foreseen holds the answers that the page gave in advance. Any may be missing, and each is used once.
type foreseen struct {
	Field       *fieldFacts
	Aim         *aimReply
	Description *Description
}

// oneFor is one for a step that will aim at the element straight away.
func (a *action) oneFor(target Target, why purpose, aim use, offset *Point) (Element, error) {
	ahead := &foresight{Use: aim, Offset: offset}
	if wish := a.options.Wish; wish != nil {
		ahead.Describe = new(wish.args(1))
	}
	return a.only(target, why, ahead)
}

// ask runs a command, unless its answer has been foreseen.
func ask[T any](e Element, known func(*foreseen) **T, command string, args any) (answer T, err error) {
	if e.foreseen != nil {
		if slot := known(e.foreseen); *slot != nil {
			answer, *slot = **slot, nil
			return answer, nil
		}
	}
	err = e.call(command, args, &answer)
	return answer, err
}
