package hardpages

import (
	"context"
	"reflect"
	"testing"

	"porthole/browserpane"
)

func TestPrefetchingChangesNoDescription(t *testing.T) {
	t.Parallel()
	const html = `<form onsubmit="return false"><label>Name <input></label>
		<label>Password, such as tea-for-two <input id=secret type=password></label><button>Send</button></form>
		<p style="height:2000px"></p><article><h2>Sencha</h2><button id=far onclick="say('added')">Add</button></article>`
	each(t, map[string]string{
		"a button":            `click role:"button", name:"Send"`,
		"one out of view":     `click selector:"#far"`,
		"a field's label":     `fill text:"Name", value:"Ada"`,
		"a password's field":  `fill selector:"#secret", value:"tea-for-two"`,
		"one of many, by nth": `click role:"button", nth:1`,
	}, func(t *testing.T, step string) {
		p := open(t, html)
		options := browserpane.DescribeOptions{Purpose: "input"}
		described := func(ahead *browserpane.DescribeOptions) (d browserpane.Description) {
			p.Describe, p.OnTarget = ahead, func(_ context.Context, e browserpane.Element) {
				var err error
				d, err = e.Describe(options)
				must(t, err)
			}
			p.do(`open url:"/"`, step)
			return d
		}
		ahead, other, asked := described(&options), described(&browserpane.DescribeOptions{FactsOnly: true}), described(nil)
		if len(asked.Targets) == 0 || !reflect.DeepEqual(ahead, asked) || !reflect.DeepEqual(other, asked) {
			t.Errorf("with the options ahead: %+v\nwith another: %+v\nwith none: %+v", ahead, other, asked)
		}
	})
}
