package e2e

import (
	"fmt"
	"image"
	"image/color"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"porthole/app/home"
	"porthole/app/project/projecttest"
	"porthole/browserpane/browsertest"
	"porthole/e2e/bench/site"
	ui "porthole/e2e/harness"
	"porthole/e2e/scripted"
)

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// awaitColumns returns when the line under the selected tool tab is on screen, which comes with the message box.
func awaitColumns(b *testing.B, display *ui.Display) {
	const tabLine = 42
	accent := color.RGBA{R: 0x09, G: 0x6d, B: 0x72}
	tick := time.NewTicker(2 * time.Millisecond)
	defer tick.Stop()
	for deadline := time.Now().Add(time.Minute); !display.RowHas(tabLine, accent); <-tick.C {
		if time.Now().After(deadline) {
			b.Fatal("the window did not appear")
		}
	}
}

func BenchmarkWindowStart(b *testing.B) {
	empty := filepath.Join(b.TempDir(), "empty")
	if out, err := exec.Command("go", "build", "-o", empty, ui.Checkout(b, "app/desktop/testdata/emptywindow")).CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	display, project := ui.NewDisplay(b, image.Pt(1440, 900)), b.TempDir()
	timeStart := func(program string) float64 {
		begun := time.Now()
		running := display.Start(display.Command(program, project))
		defer running.Stop()
		awaitColumns(b, display)
		return time.Since(begun).Seconds() * 1000
	}
	var ours, theirs []float64
	for b.Loop() {
		ours, theirs = append(ours, timeStart(ui.Binary(b))), append(theirs, timeStart(empty))
	}
	b.ReportMetric(median(ours), "porthole-ms")
	b.ReportMetric(median(theirs), "empty-ms")
	b.ReportMetric(median(ours)/median(theirs), "ratio")
}

func BenchmarkWindowIdle(b *testing.B) {
	const period = 10 * time.Second
	display := ui.NewDisplay(b, image.Pt(1440, 900))
	running := display.Start(display.Command(ui.Binary(b), b.TempDir()))
	awaitColumns(b, display)
	busySeconds := func() (total float64) {
		for _, id := range running.Members() {
			if times, err := (&process.Process{Pid: int32(id)}).Times(); err == nil {
				total += times.User + times.System
			}
		}
		return total
	}
	var shares []float64
	for b.Loop() {
		before := busySeconds()
		<-time.After(period)
		shares = append(shares, 100*(busySeconds()-before)/period.Seconds())
	}
	b.ReportMetric(median(shares), "%-of-a-core")
}

func measured(b *testing.B, w *ui.Window, script string) float64 {
	value, err := strconv.ParseFloat(w.Script("const frame = () => new Promise(requestAnimationFrame);"+script), 64)
	projecttest.Must(b, err)
	return value
}

func BenchmarkWindowLongThread(b *testing.B) {
	dir := b.TempDir()
	w := ui.Open(b, ui.Options{Project: dir, Prepare: func(dirs home.Dirs) {
		fillThread(b, dirs, dir, 100)
		fillThread(b, dirs, dir, 10_000)
	}})
	w.Click(ui.Button("100 messages"))
	results := map[string][]float64{}
	for b.Loop() {
		for _, messages := range []int{10_000, 100} {
			open, scroll := fmt.Sprint("open-", messages, "-ms"), fmt.Sprint("frame-", messages, "-ms")
			results[open] = append(results[open], measured(b, w, fmt.Sprintf(`
				const begun = performance.now();
				document.querySelector('[aria-label="%d messages"]').click();
				while (!document.querySelector("[role=log]")?.innerText.includes("Entry %[1]d ")) await frame();
				return performance.now() - begun`, messages)))
			results[scroll] = append(results[scroll], measured(b, w, `
				const begun = performance.now(), frames = 60;
				for (let i = 0; i < frames; i++, await frame()) document.querySelector("[role=log]").scrollTop -= 50;
				return (performance.now() - begun) / frames`))
		}
	}
	for name, values := range results {
		b.ReportMetric(median(values), name)
	}
}

// BenchmarkWindowTyping measures from a real key to the next frame, with the agent quiet and with it streaming.
func BenchmarkWindowTyping(b *testing.B) {
	agent := scripted.NewAgent(b, func(turn *scripted.Turn) {
		words := strings.SplitAfter(richReply+"\n\n", " ")
		pace := time.NewTicker(5 * time.Millisecond)
		defer pace.Stop()
		for i := 0; turn.Context.Err() == nil; i++ {
			turn.Say(words[i%len(words)])
			<-pace.C
		}
	})
	w := ui.Open(b, ui.Options{Project: b.TempDir(), Agent: agent})
	w.Script(`addEventListener("keydown", (key) => requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - key.timeStamp))))`)
	typeALine := func() float64 {
		w.Fill(ui.MessageBox, "")
		w.Script("globalThis.delays = []")
		const line = "the quick brown fox jumps over the lazy dog and then some more"
		w.Xdotool("type", "--delay", 120, line)
		w.AwaitValue(ui.MessageBox, line)
		return measured(b, w, "return delays.sort((a, b) => a - b)[Math.floor(delays.length * 0.95)]")
	}
	quiet := typeALine()
	w.Send("Stream")
	var streaming []float64
	for b.Loop() {
		streaming = append(streaming, typeALine())
	}
	b.ReportMetric(quiet, "quiet-p95-ms")
	b.ReportMetric(median(streaming), "streaming-p95-ms")
}

// BenchmarkWindowManyThreads weighs all processes as more and more threads open a page.
func BenchmarkWindowManyThreads(b *testing.B) {
	shop := browsertest.ServeHandler(b, site.New())
	for b.Loop() {
		w := ui.Open(b, ui.Options{Project: b.TempDir()})
		for count := 1; count <= 30; count++ {
			showNewThread.Call(w, shop)
			w.AwaitValue(addressBar, shop+"/")
			w.PageBox(ui.Button("Search"))
			if count%10 == 0 {
				projecttest.Await(b, "idle pages are unloaded", func() bool { return len(pageProcesses(w)) <= 6 })
				b.ReportMetric(float64(w.Family().Megabytes()), fmt.Sprint(count, "-threads-MB"))
			}
		}
		w.Quit()
	}
}
