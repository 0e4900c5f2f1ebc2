package devserver

import (
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"porthole/app/project"
	"porthole/internal/local"
	"porthole/internal/ports"
)

// Agents and Porthole itself work in the folder and listen too, but serve no app.
var notApps = func() []string {
	self, _ := os.Executable()
	return []string{filepath.Base(self), "porthole", "opencode", "codex", "claude", "chrome", "chromium", "gopls"}
}()

// A survey is what listens at one moment, seen from one folder.
type survey struct {
	dir       string
	config    project.Config
	listeners []ports.Listener
	err       error // why the listeners are not known
}

func takeSurvey(dir string) survey {
	s := survey{dir: project.RealPath(dir)}
	s.listeners, s.err = ports.Listening()
	s.config, _ = project.Load(dir)
	return s
}

func (s survey) own(l ports.Listener) bool {
	return within(s.dir, l.Folder) && !slices.Contains(notApps, l.Program)
}

// at returns the socket that a request for address would reach.
func (s survey) at(address string) (ports.Listener, bool) {
	u, err := url.Parse(address)
	if err != nil || !local.IsLocalName(u.Hostname()) {
		return ports.Listener{}, false
	}
	ip, notAnIP := netip.ParseAddr(u.Hostname())
	// IPv4 sockets come first in the list, as they do for a name.
	for _, l := range s.listeners {
		if bound := l.Address.Addr(); l.Port() == local.Port(u) && (notAnIP != nil || bound == ip || bound.IsUnspecified()) {
			return l, true
		}
	}
	return ports.Listener{}, false
}

// speaksFor reports whether an address in the folder's files is this checkout's, and not another's that got there first.
func (s survey) speaksFor(address string) bool {
	l, _ := s.at(address)
	return s.own(l) || !inWorktree(s.dir) && !inAnotherProject(s.dir, l.Folder)
}

// host names l as localhost unless that name would reach something else.
func (s survey) host(l ports.Listener) string {
	name := fmt.Sprint("localhost:", l.Port())
	ip := l.Address.Addr()
	if first, _ := s.at("http://" + name); first.PID != l.PID || ip.Is4() && ip.IsLoopback() && ip.String() != "127.0.0.1" {
		if ip.IsUnspecified() {
			ip = netip.IPv6Loopback()
		}
		return netip.AddrPortFrom(ip, l.Address.Port()).String()
	}
	return name
}
