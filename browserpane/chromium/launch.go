package chromium

import (
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"porthole/browserpane/engine"
	"porthole/internal/process"
	"porthole/internal/text"
)

var flags = []string{
	"--headless", "--remote-debugging-pipe", "--no-startup-window", "--no-first-run", "--no-default-browser-check",
	// Nothing of the person's is used, and they are asked nothing.
	"--password-store=basic", "--use-mock-keychain", "--disable-extensions", "--disable-default-apps", "--mute-audio",
	"--disable-component-extensions-with-background-pages", "--deny-permission-prompts", "--noerrdialogs",
	"--disable-search-engine-choice-screen",
	// No request of its own. Pages go through their session's proxy, so the browser has no name to look up.
	"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-breakpad", "--disable-quic",
	"--disable-domain-reliability", "--disable-client-side-phishing-detection", "--disable-field-trial-config",
	"--metrics-recording-only", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
	// Every page runs as if it were in front, at a desk with a mouse.
	"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
	"--disable-hang-monitor", "--disable-ipc-flooding-protection", "--disable-prompt-on-repost", "--allow-pre-commit-input",
	"--disable-blink-features=AutomationControlled",
	"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
	// Pictures are the same on every machine, also in a container.
	"--disable-gpu", "--enable-unsafe-swiftshader", "--force-color-profile=srgb", "--hide-scrollbars",
	"--disable-smooth-scrolling", "--disable-dev-shm-usage",
	// After Back, a cached page would run old code, and have refs that the agent was told are stale.
	"--disable-back-forward-cache",
	// A page and its frames share a process, as in WebKit, so that what they report comes in order.
	"--disable-site-isolation-trials",
}

var disabledFeatures = []string{
	// A page keeps one process of its own. With RenderDocument, what a document says as it is left would be lost.
	"IsolateSandboxedIframes", "ProcessPerSiteUpToMainFrameThreshold", "RenderDocument",
	// These make requests that no page asked for, or load a page unasked.
	"AutofillServerCommunication", "OptimizationHints", "Translate", "MediaRouter", "NetworkTimeServiceQuerying",
	"HttpsUpgrades", "Prerender2", "AimEnabled", "PreconnectToSearch",
	// Input would be dropped until the first paint.
	"PaintHolding",
	// Behind a proxy, the browser cannot tell that a page is local.
	"LocalNetworkAccessChecks",
	// The proxy could not read such a body.
	"ZstdContentEncoding",
	// These start processes for a toolbar that nobody sees, and for a page that may never come.
	"WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "InitialWebUI", "PreloadTopChromeWebUI", "SpareRendererForSitePerProcess",
}

// Sandboxed reports whether pages run in the browser's sandbox. It refuses to start with one as root.
func Sandboxed() bool { return os.Geteuid() != 0 }

func arguments(dir string) ([]string, error) {
	key, err := x509.MarshalPKIXPublicKey(engine.CertificateKey().Public())
	if err != nil {
		return nil, err
	}
	fingerprint := sha256.Sum256(key)
	args := append([]string{
		"--user-data-dir=" + filepath.Join(dir, "profile"),
		"--ignore-certificate-errors-spki-list=" + base64.StdEncoding.EncodeToString(fingerprint[:]),
		"--disable-features=" + strings.Join(disabledFeatures, ","),
	}, flags...)
	if !Sandboxed() {
		args = append(args, "--no-sandbox")
	}
	return args, nil
}

const (
	dirPrefix = "porthole-chromium-"
	// The browser makes a socket in its temporary folder, and a socket's path is short.
	longestTempDir = 55
)

// A program is the browser's process and its folder, which holds the profile and the downloads under way.
type program struct {
	path, dir         string
	lock              *flock.Flock
	process           *process.Process
	commands, answers *os.File
	complaints        complaints
}

func launch(path string) (_ *program, err error) {
	removeAbandoned()
	p := &program{path: path}
	if p.dir, err = os.MkdirTemp("", dirPrefix); err != nil {
		return nil, err
	}
	p.lock = flock.New(filepath.Join(p.dir, "lock"))
	defer func() {
		if err != nil {
			p.release()
		}
	}()
	if err := p.lock.Lock(); err != nil {
		return nil, err
	}
	args, err := arguments(p.dir)
	if err != nil {
		return nil, err
	}
	var itsCommands, itsAnswers *os.File
	if itsCommands, p.commands, err = os.Pipe(); err != nil {
		return nil, err
	}
	defer itsCommands.Close()
	if p.answers, itsAnswers, err = os.Pipe(); err != nil {
		return nil, err
	}
	defer itsAnswers.Close()
	temp := p.dir
	if len(temp) > longestTempDir {
		temp = "/tmp"
	}
	cmd := exec.Command(path, args...)
	// In the project's folder, it would be taken for a build that is still at work.
	cmd.Dir, cmd.ExtraFiles, cmd.Stderr = p.dir, []*os.File{itsCommands, itsAnswers}, &p.complaints
	cmd.Env = append(os.Environ(), "TMPDIR="+temp, "BREAKPAD_DUMP_LOCATION="+filepath.Join(p.dir, "crashes"), "DBUS_SESSION_BUS_ADDRESS=disabled:")
	p.process, err = process.Start(cmd)
	return p, err
}

// removeAbandoned removes the folders of a Porthole that was killed. One that has no profile yet may be about to be locked.
func removeAbandoned() {
	profiles, _ := filepath.Glob(filepath.Join(os.TempDir(), dirPrefix+"*", "profile"))
	for _, profile := range profiles {
		dir := filepath.Dir(profile)
		lock := flock.New(filepath.Join(dir, "lock"))
		if free, _ := lock.TryLock(); free {
			_ = os.RemoveAll(dir)
			_ = lock.Close()
		}
	}
}

// end kills the browser, which has nothing to save.
func (p *program) end() {
	for _, pid := range p.process.Members() {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
	p.process.Stop()
	p.release()
}

func (p *program) release() {
	_ = p.commands.Close()
	_ = p.answers.Close()
	_ = os.RemoveAll(p.dir)
	_ = p.lock.Close()
}

// lastWords says how a browser that has closed its pipe ended.
func (p *program) lastWords() string {
	how := "it closed its pipe"
	select {
	case <-p.process.Done():
		how = "it exited"
		if err := p.process.Wait(); err != nil {
			how = err.Error()
		}
	case <-time.After(5 * time.Second):
	}
	// What it said at its start has nothing to do with a kill.
	if said := p.complaints.worst(); said != "" && how != "signal: killed" {
		return fmt.Sprintf("%s, after it said: %s", how, said)
	}
	return how
}

// complaints keeps the end of what the browser writes to stderr.
type complaints struct {
	mu   sync.Mutex
	tail []byte
}

func (c *complaints) Write(data []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.tail = append(c.tail, data...)
	c.tail = c.tail[max(0, len(c.tail)-16<<10):]
	return len(data), nil
}

// worst is the last fatal line of the browser's log, or else the last that is not from its log, such as a loader's.
func (c *complaints) worst() (worst string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	fatal := false
	for line := range strings.Lines(string(c.tail)) {
		line = strings.TrimSpace(line)
		if source, said, _ := strings.Cut(line, "] "); strings.Contains(source, ":FATAL:") || strings.Contains(source, "zygote_host") {
			worst, fatal = said, true
		} else if !fatal && line != "" && !strings.HasPrefix(line, "[") {
			worst = line
		}
	}
	return text.Cut(worst, 400)
}
