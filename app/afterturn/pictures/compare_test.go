package pictures

import (
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"slices"
	"testing"
)

func drawn(ink uint8, marks ...image.Rectangle) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, 400, 300))
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	for _, mark := range marks {
		draw.Draw(picture, mark, image.NewUniform(color.Gray{ink}), image.Point{}, draw.Src)
	}
	return picture
}

func TestChangedRegions(t *testing.T) {
	type boxes = []image.Rectangle
	word, nextWord, dot := image.Rect(10, 10, 60, 22), image.Rect(66, 10, 90, 22), image.Rect(399, 299, 400, 300)
	for name, test := range map[string]struct {
		after *image.RGBA
		want  boxes
	}{
		"nothing":            {drawn(0), nil},
		"rounding":           {drawn(254, word), nil},
		"a slight shade":     {drawn(250, word), boxes{word}},
		"a sentence and dot": {drawn(0, dot, word, nextWord), boxes{word.Union(nextWord), dot}},
		"another size":       {image.NewRGBA(word), boxes{word}},
	} {
		if got := changedRegions(drawn(0), test.after, 1); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestRegionsAreTheSameOnADenseScreen(t *testing.T) {
	for scale := 1; scale <= 3; scale++ {
		word := func(x int) image.Rectangle { return image.Rect(x*scale, 0, (x+30)*scale, 12*scale) }
		if got := changedRegions(drawn(0), drawn(0, word(0), word(44)), float64(scale)); len(got) != 1 {
			t.Errorf("two words at scale %d are %v", scale, got)
		}
	}
}

func TestEveryChangeIsInExactlyOneRegion(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		var marks []image.Rectangle
		for range 1 + random.IntN(60) {
			x, y := random.IntN(400), random.IntN(300)
			marks = append(marks, image.Rect(x, y, x+1+random.IntN(20), y+1+random.IntN(20)))
		}
		before, after := drawn(0), drawn(0, marks...)
		regions, marked := changedRegions(before, after, 1), difference(before, after)
		for _, mark := range marks {
			holders := slices.DeleteFunc(slices.Clone(regions), func(r image.Rectangle) bool { return !mark.Intersect(after.Rect).In(r) })
			if len(holders) != 1 || marked.RGBAAt(mark.Min.X, mark.Min.Y) != changedColour {
				t.Fatalf("%v is in %v of %v", mark, holders, regions)
			}
		}
	}
}
