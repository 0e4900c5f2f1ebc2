package devserver

import (
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"porthole/app/localhttp"
	"porthole/app/project"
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
	listeners []listener
}

func takeSurvey(dir string) survey {
	s := survey{dir: project.RealPath(dir), listeners: listeners()}
	s.config, _ = project.Load(dir)
	return s
}

func (s survey) own(l listener) bool {
	return within(s.dir, l.folder) && !slices.Contains(notApps, l.program)
}

// at returns the socket that a request for address would reach.
func (s survey) at(address string) (listener, bool) {
	u, err := url.Parse(address)
	if err != nil || !localhttp.LooksLocal(u.Hostname()) {
		return listener{}, false
	}
	ip, notAnIP := netip.ParseAddr(u.Hostname())
	// IPv4 sockets come first in the list, as they do for a name.
	for _, l := range s.listeners {
		if bound := l.address.Addr(); l.port() == localhttp.Port(u) && (notAnIP != nil || bound == ip || bound.IsUnspecified()) {
			return l, true
		}
	}
	return listener{}, false
}

// speaksFor reports whether an address in the folder's files is this checkout's, and not another's that got there first.
func (s survey) speaksFor(address string) bool {
	l, _ := s.at(address)
	return s.own(l) || !inWorktree(s.dir) && !inAnotherProject(s.dir, l.folder)
}

// host names l as localhost unless that name would reach something else.
func (s survey) host(l listener) string {
	name := fmt.Sprint("localhost:", l.port())
	ip := l.address.Addr()
	if first, _ := s.at("http://" + name); first.pid != l.pid || ip.Is4() && ip.IsLoopback() && ip.String() != "127.0.0.1" {
		if ip.IsUnspecified() {
			ip = netip.IPv6Loopback()
		}
		return netip.AddrPortFrom(ip, l.address.Port()).String()
	}
	return name
}
