package harness

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"porthole/app/project/projecttest"
	"porthole/internal/process"
)

// Windows have no frame, so that for one in the corner a point of the window is that point of the screen.
const windowManagerConfig = `<openbox_config xmlns="http://openbox.org/3.4/rc">
<keyboard><keybind key="A-F4"><action name="Close"/></keybind></keyboard>
<theme><keepBorder>no</keepBorder></theme><applications>
<application class="*"><decor>no</decor></application>
</applications></openbox_config>`

// Display is an X display of one test's own, with a window manager.
type Display struct {
	// Env is the whole environment of what runs there: a scratch HOME, no session bus and no coding agent on PATH.
	Env []string

	t testing.TB
	// frame is the file in which the X server keeps the screen.
	frame string
}

// NewDisplay starts a display, which ends with the test.
func NewDisplay(t testing.TB, size image.Point) *Display {
	t.Helper()
	home := scratchDir(t)
	d := &Display{t: t, Env: cleanEnv(t, home), frame: filepath.Join(home, "Xvfb_screen0")}
	// Left to choose, Xvfb takes the lowest free number, whose socket a server that is just ending may still remove.
	number := d.Announced("Xvfb", fmt.Sprint(":", 1000+rand.IntN(58000)), "-displayfd", "1", "-screen", "0", fmt.Sprintf("%dx%dx24", size.X, size.Y),
		"-dpi", "96", "-nolisten", "tcp", "-extension", "GLX", "-noreset", "-nocursor", "-fbdir", home)
	d.Env = append(d.Env, "DISPLAY=:"+number)
	projecttest.Write(t, home, projecttest.Files{"openbox.xml": windowManagerConfig})
	d.Announced("openbox", "--sm-disable", "--config-file", filepath.Join(home, "openbox.xml"), "--startup", "echo ready")
	// Tooltips show wherever the real pointer is.
	d.Xdotool("mousemove", size.X-1, size.Y-1)
	return d
}

// Announced starts a program and waits for the first line that it prints.
func (d *Display) Announced(name string, args ...string) string {
	d.t.Helper()
	output, input, err := os.Pipe()
	projecttest.Must(d.t, err)
	d.t.Cleanup(func() { output.Close() })
	cmd := d.Command(name, args...)
	cmd.Stdout = input
	d.Start(cmd)
	input.Close()
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		d.t.Fatalf("%s did not start: %v", name, err)
	}
	return strings.TrimSpace(line)
}

// Command prepares a program to run on the display.
func (d *Display) Command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env = d.Env
	return cmd
}

// Start starts a program, which ends with the test.
func (d *Display) Start(cmd *exec.Cmd) *process.Process {
	d.t.Helper()
	started, err := process.Start(cmd)
	projecttest.Must(d.t, err)
	d.t.Cleanup(started.Stop)
	return started
}

// Run runs a program to its end and returns what it printed.
func (d *Display) Run(name string, args ...string) string {
	d.t.Helper()
	var complaint strings.Builder
	cmd := d.Command(name, args...)
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		d.t.Fatalf("%s %q: %v\n%s", name, args, err, &complaint)
	}
	return string(out)
}

// Xdotool gives the display real input, such as Xdotool("mousemove", 10, 20, "click", 1).
func (d *Display) Xdotool(args ...any) string {
	d.t.Helper()
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = fmt.Sprint(arg)
	}
	return strings.TrimSpace(d.Run("xdotool", words...))
}

// Keys presses real keys, named as xdotool does: "ctrl+shift+b", "Escape", "Return".
func (d *Display) Keys(keys ...string) {
	d.t.Helper()
	d.Run("xdotool", append([]string{"key"}, keys...)...)
}

// TypeKeys types text on the real keyboard, into whatever has the focus.
func (d *Display) TypeKeys(text string) {
	d.t.Helper()
	d.Xdotool("type", "--delay", 4, "--", text)
}

// Clipboard returns the clipboard's text, or "".
func (d *Display) Clipboard() string {
	out, _ := d.Command("xclip", "-selection", "clipboard", "-out").Output()
	return string(out)
}

// AwaitWindow waits until Porthole's window is active and in the corner of the screen, and returns its X id.
func (d *Display) AwaitWindow() (id string) {
	d.t.Helper()
	projecttest.Await(d.t, "the window is active", func() bool {
		out, _ := d.Command("xdotool", "getactivewindow").Output()
		id = strings.TrimSpace(string(out))
		title, _ := d.Command("xdotool", "getwindowname", id).Output()
		return string(title) == "Porthole\n"
	})
	projecttest.Await(d.t, "the window is in the corner", func() bool {
		return strings.Contains(d.Xdotool("windowmove", id, 0, 0, "getwindowgeometry", id), "Position: 0,0 ")
	})
	return id
}

// RowHas says whether a row of the screen holds a colour. It is quick enough to time a start with.
func (d *Display) RowHas(y int, colour color.RGBA) bool {
	pixels, _ := d.rows(y, 1)
	return bytes.Contains(pixels, []byte{colour.B, colour.G, colour.R})
}

// picture returns the screen's top left corner.
func (d *Display) picture(size image.Point) *image.RGBA {
	pixels, rowSize := d.rows(0, size.Y)
	picture := image.NewRGBA(image.Rect(0, 0, min(size.X, rowSize/4), len(pixels)/rowSize))
	for y := range picture.Rect.Dy() {
		row := picture.Pix[y*picture.Stride:][:picture.Stride]
		copy(row, pixels[y*rowSize:])
		for x := 0; x < len(row); x += 4 {
			row[x], row[x+2], row[x+3] = row[x+2], row[x], 0xff
		}
	}
	return picture
}

// rows reads rows of the screen from the X server's own file. A pixel is blue, green, red and a spare byte.
func (d *Display) rows(first, count int) (pixels []byte, rowSize int) {
	file, err := os.Open(d.frame)
	projecttest.Must(d.t, err)
	defer file.Close()
	var xwd [20]uint32
	projecttest.Must(d.t, binary.Read(file, binary.BigEndian, &xwd))
	const paletteEntrySize = 12
	start, height, rowSize := int(xwd[0]+xwd[19]*paletteEntrySize), int(xwd[5]), int(xwd[12])
	pixels = make([]byte, min(count, height-first)*rowSize)
	_, err = file.ReadAt(pixels, int64(start+first*rowSize))
	projecttest.Must(d.t, err)
	return pixels, rowSize
}

// scratchDir is short, unlike t.TempDir, so that sockets fit in it.
func scratchDir(t testing.TB) string {
	dir, err := os.MkdirTemp("", "porthole-e2e")
	projecttest.Must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}
