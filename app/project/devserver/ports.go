package devserver

import (
	"fmt"
	"hash/fnv"
	"io"
	"net"
	"net/url"
	"slices"
	"strconv"
)

func explicitPort(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return u.Port()
}

func (m *Manager) choosePort(s survey, r *run, others []*run) error {
	if r.findAddress && inWorktree(s.dir) {
		r.address = "http://localhost:3000"
	} else if explicitPort(r.address) == "" || s.speaksFor(r.address) {
		return nil
	}
	// Starting from the folder's name gives it the same port each time, so that its threads' addresses keep working.
	hash := fnv.New32a()
	_, _ = io.WriteString(hash, s.dir+r.server.Name)
	u, _ := url.Parse(r.address)
	const first, span = 20000, 10000
	for try := range uint32(100) {
		port := strconv.Itoa(first + int((hash.Sum32()+try)%span))
		promised := slices.ContainsFunc(others, func(o *run) bool {
			return o.server.Name != r.server.Name && explicitPort(o.status().URL) == port
		})
		if _, taken := s.at("http://localhost:" + port); !taken && !promised {
			u.Host = net.JoinHostPort(u.Hostname(), port)
			r.address, r.findAddress = u.String(), true
			return nil
		}
	}
	return fmt.Errorf("no port is free for %s", r.server.Name)
}
