package text

import "testing"

func TestShortensBetweenCharacters(t *testing.T) {
	for _, c := range [][2]string{
		{Cut("aé", 2), "a"},
		{Clip("aé", 2), "a…"},
		{Clip("aé", 3), "aé"},
		{ClipRunes("éé", 2), "éé"},
		{ClipRunes("ééé", 2), "éé…"},
		{ClipMiddle("aéxxéb", 4), "a\n… 4 bytes left out …\nb"},
		{FirstLine("\none\ntwo", 20), "one …"},
		{OneLine("a\r\nb\u2028c  d"), "a b c  d"},
		{IndentFollowing("a\rb\n"), "a\n  b"},
		{Printable("a\x1b]0;\a\u009b\x9b\rb\r\n\t\u202eé"), `a\u001b]0;\u0007\u009b�\u000db` + "\n\t" + `\u202eé`},
		{Collapse(" a \n b "), "a b"},
		{Plural(1, "step") + ", " + Plural(0, "step"), "1 step, 0 steps"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
