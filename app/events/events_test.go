package events

import (
	"encoding/json"
	"slices"
	"testing"
)

func TestSubscriberHearsItsTopicUntilItStops(t *testing.T) {
	var bus Bus
	var heard []int
	first, second := NewTopic[int]("first"), NewTopic[int]("second")
	stop := first.Subscribe(&bus, func(n int) { heard = append(heard, n) })
	first.Publish(&bus, 1)
	second.Publish(&bus, 2)
	stop()
	first.Publish(&bus, 3)
	if !slices.Equal(heard, []int{1}) {
		t.Errorf("heard %v", heard)
	}
}

func TestMarshalLeavesNoNilListAndNoChangeBehind(t *testing.T) {
	type inner struct{ List []int }
	value := struct {
		inner
		Nested  []inner
		Pointer *inner
		Nothing *inner
		Map     map[string]int
		Omitted []int `json:",omitempty"`
		Raw     json.RawMessage
	}{Nested: []inner{{}}, Pointer: &inner{}}
	got, err := Marshal(value)
	const want = `{"List":[],"Nested":[{"List":[]}],"Pointer":{"List":[]},"Nothing":null,"Map":{},"Raw":null}`
	if string(got) != want || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
	if value.Nested[0].List != nil || value.Pointer.List != nil {
		t.Error("the original was changed")
	}
}
