//go:build darwin || likemac

package ports

import (
	"fmt"
	"net/netip"
	"slices"
	"syscall"

	"github.com/shirou/gopsutil/v4/net"
	"github.com/shirou/gopsutil/v4/process"
)

// listening asks lsof, which lists only the sockets of this user.
func listening() (all []Listener, err error) {
	sockets, err := net.Connections("tcp")
	if err != nil {
		return nil, err
	}
	for _, socket := range sockets {
		if socket.Status != "LISTEN" {
			continue
		}
		ip, err := netip.ParseAddr(socket.Laddr.IP)
		if err != nil { // lsof writes "*"
			if ip = netip.IPv6Unspecified(); socket.Family == syscall.AF_INET {
				ip = netip.IPv4Unspecified()
			}
		}
		l := Listener{Address: netip.AddrPortFrom(ip.Unmap(), uint16(socket.Laddr.Port)), PID: int(socket.Pid)}
		l.ID = fmt.Sprint(l.PID, " ", socket.Fd, " ", l.Address)
		owner := process.Process{Pid: socket.Pid}
		l.Program, _ = owner.Name() // it may just have ended
		l.Folder, _ = owner.Cwd()
		all = append(all, l)
	}
	slices.SortStableFunc(all, func(a, b Listener) int { return a.Address.Addr().BitLen() - b.Address.Addr().BitLen() })
	return slices.DeleteFunc(all, Listener.beyondLoopback), nil
}
