package harness

import (
	"image/color"
	"image/png"
	"strings"

	"porthole/app/project/projecttest"
)

// ChooseFile answers the GTK file dialog that has this title, from the keyboard.
func (w *Window) ChooseFile(title, path string) {
	w.t.Helper()
	projecttest.Await(w.t, "the dialog "+title+" is open", func() bool {
		name, _ := w.Command("xdotool", "getactivewindow", "getwindowname").Output()
		return string(name) == title+"\n"
	})
	dialog := w.Xdotool("getactivewindow")

	// Pasted, since typing would race the dialog's completion.
	copyPath := w.Command("xclip", "-quiet", "-selection", "clipboard")
	copyPath.Stdin = strings.NewReader(path)
	owner := w.Start(copyPath)
	projecttest.Await(w.t, "the clipboard holds the path", func() bool { return w.Clipboard() == path })
	w.Keys("ctrl+l", "ctrl+a", "ctrl+v")
	// The dialog takes the clipboard from xclip by copying the field, once the paste has landed there.
	projecttest.Await(w.t, "the field holds the path", func() bool {
		w.Keys("ctrl+a", "ctrl+c")
		select {
		case <-owner.Done():
			return strings.TrimSuffix(w.Clipboard(), "/") == path // it completes a folder's name
		default:
			return false
		}
	})
	projecttest.Await(w.t, "the dialog's button is enabled", func() bool { return w.acceptsReturn(dialog) })
	w.Keys("Return")
	w.AwaitWindow()
}

// acceptsReturn looks at the button in a dialog's corner. GTK greys it, and ignores Return, until it has read the name.
func (w *Window) acceptsReturn(dialog string) bool {
	picture, err := png.Decode(strings.NewReader(w.Run("import", "-silent", "-window", dialog, "png24:-")))
	projecttest.Must(w.t, err)
	corner := picture.Bounds().Max
	darkest, lightest := uint8(255), uint8(0)
	for y := corner.Y - 33*w.scale; y < corner.Y-13*w.scale; y++ {
		for x := corner.X - 78*w.scale; x < corner.X-18*w.scale; x++ {
			grey := color.GrayModel.Convert(picture.At(x, y)).(color.Gray).Y
			darkest, lightest = min(darkest, grey), max(lightest, grey)
		}
	}
	return lightest-darkest > 140
}
