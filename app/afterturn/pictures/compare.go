package pictures

import (
	"bytes"
	"image"
	"image/color"
	"slices"
)

const (
	// tolerance is how far a colour channel may move unseen: compositing rounds differently from one paint to the next.
	tolerance = 2
	// cssCell is the side, in CSS pixels, of the squares that changes are gathered in. Changes in neighbouring squares are
	// one region, so that a changed sentence is not a region a word.
	cssCell = 16
	// maxRegions is the most outlines that still read as a list. More become one.
	maxRegions = 24
)

// changedRegions returns boxes around what differs between two pictures, top to bottom. They do not overlap.
// scale is how many of their pixels make a CSS pixel.
func changedRegions(before, after *image.RGBA, scale float64) []image.Rectangle {
	if before.Rect != after.Rect {
		return []image.Rectangle{after.Rect}
	}
	cell := int(cssCell * max(1, scale))
	cells := map[image.Point]image.Rectangle{}
	eachChangedPixel(before, after, func(x, y int) {
		at := image.Pt(x/cell, y/cell)
		cells[at] = cells[at].Union(image.Rect(x, y, x+1, y+1))
	})
	var regions []image.Rectangle
	for start := range cells {
		regions = absorb(regions, takeConnected(cells, start))
	}
	if len(regions) > maxRegions {
		var all image.Rectangle
		for _, region := range regions {
			all = all.Union(region)
		}
		return []image.Rectangle{all}
	}
	slices.SortFunc(regions, func(a, b image.Rectangle) int {
		return slices.Compare([]int{a.Min.Y, a.Min.X}, []int{b.Min.Y, b.Min.X})
	})
	return regions
}

// takeConnected removes the cells that touch start, however indirectly, and returns the box around their changes.
func takeConnected(cells map[image.Point]image.Rectangle, start image.Point) (region image.Rectangle) {
	for queue := []image.Point{start}; len(queue) > 0; queue = queue[1:] {
		changed, ok := cells[queue[0]]
		if !ok {
			continue
		}
		delete(cells, queue[0])
		region = region.Union(changed)
		for i := range 9 {
			queue = append(queue, queue[0].Add(image.Pt(i%3-1, i/3-1)))
		}
	}
	return region
}

// absorb adds a region, merged with all that it overlaps.
func absorb(regions []image.Rectangle, region image.Rectangle) []image.Rectangle {
	for {
		i := slices.IndexFunc(regions, region.Overlaps)
		if i < 0 {
			return append(regions, region)
		}
		region = region.Union(regions[i])
		regions = slices.Delete(regions, i, i+1)
	}
}

func eachChangedPixel(before, after *image.RGBA, visit func(x, y int)) {
	both := before.Rect.Intersect(after.Rect)
	for y := both.Min.Y; y < both.Max.Y; y++ {
		was := before.Pix[before.PixOffset(both.Min.X, y):][:both.Dx()*4]
		now := after.Pix[after.PixOffset(both.Min.X, y):][:both.Dx()*4]
		if bytes.Equal(was, now) {
			continue
		}
		for i := 0; i < len(was); i += 4 {
			if apart(was[i], now[i]) || apart(was[i+1], now[i+1]) || apart(was[i+2], now[i+2]) {
				visit(both.Min.X+i/4, y)
			}
		}
	}
}

func apart(a, b uint8) bool { return max(a, b)-min(a, b) > tolerance }

// difference draws the changed pixels in pink over a faded copy of after.
func difference(before, after *image.RGBA) *image.RGBA {
	out := image.NewRGBA(after.Rect)
	for y := out.Rect.Min.Y; y < out.Rect.Max.Y; y++ {
		for x := out.Rect.Min.X; x < out.Rect.Max.X; x++ {
			pixel := after.RGBAAt(x, y)
			faded := uint8(204 + (int(pixel.R)+int(pixel.G)+int(pixel.B))/15)
			out.SetRGBA(x, y, color.RGBA{faded, faded, faded, 255})
		}
	}
	eachChangedPixel(before, after, func(x, y int) { out.SetRGBA(x, y, changedColour) })
	return out
}

var changedColour = color.RGBA{0xe0, 0x3e, 0x92, 0xff}
