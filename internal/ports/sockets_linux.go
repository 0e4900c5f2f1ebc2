//go:build !likemac

package ports

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// The structures of linux/inet_diag.h.
type (
	diagSocket struct {
		Port, PeerPort       [2]byte
		Address, PeerAddress [16]byte
		Interface            uint32
		Cookie               [2]uint32
	}
	diagRequest struct {
		Header                 unix.NlMsghdr
		Family, Protocol, _, _ uint8
		States                 uint32
		Socket                 diagSocket
	}
	diagReply struct {
		Family, _, _, _   uint8
		Socket            diagSocket
		_, _, _, _, Inode uint32
	}
)

// askKernel lists the listening TCP sockets, those of IPv4 first. Unlike reading /proc, it does not walk the table of
// all connections, which would be most of what an idle window costs.
func askKernel() (all []Listener, err error) {
	link, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_RAW|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return nil, err
	}
	defer unix.Close(link)
	for _, family := range []uint8{unix.AF_INET, unix.AF_INET6} {
		request := diagRequest{Family: family, Protocol: unix.IPPROTO_TCP, States: 1 << unix.BPF_TCP_LISTEN}
		request.Header = unix.NlMsghdr{Len: uint32(binary.Size(request)), Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST | unix.NLM_F_DUMP}
		message, _ := binary.Append(nil, binary.NativeEndian, request) // its size is fixed
		if _, err := unix.Write(link, message); err != nil {
			return nil, err
		}
		if all, err = appendReplies(all, link); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func appendReplies(all []Listener, link int) ([]Listener, error) {
	buffer := make([]byte, 32<<10)
	for {
		size, err := unix.Read(link, buffer)
		if err != nil {
			return nil, err
		}
		messages, err := syscall.ParseNetlinkMessage(buffer[:size])
		if err != nil {
			return nil, err
		}
		for _, message := range messages {
			// The last message holds an error number.
			if message.Header.Type == unix.NLMSG_DONE && len(message.Data) >= 4 && binary.NativeEndian.Uint32(message.Data) == 0 {
				return all, nil
			}
			var reply diagReply
			if _, err := binary.Decode(message.Data, binary.NativeEndian, &reply); err != nil || message.Header.Type != unix.SOCK_DIAG_BY_FAMILY {
				return nil, errors.New("the kernel does not list its sockets")
			}
			ip := netip.AddrFrom16(reply.Socket.Address).Unmap()
			if reply.Family == unix.AF_INET {
				ip = netip.AddrFrom4([4]byte(reply.Socket.Address[:4]))
			}
			address := netip.AddrPortFrom(ip, binary.BigEndian.Uint16(reply.Socket.Port[:]))
			all = append(all, Listener{Address: address, ID: strconv.FormatUint(uint64(reply.Inode), 10)})
		}
	}
}

// readSocketTables is askKernel for a kernel that was built without socket diagnostics.
func readSocketTables() (all []Listener, err error) {
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		text, err := os.ReadFile(table)
		if err != nil && table == "/proc/net/tcp" { // the other is missing when IPv6 is off
			return nil, err
		}
		for line := range strings.Lines(string(text)) {
			if l, ok := parseListener(line); ok {
				all = append(all, l)
			}
		}
	}
	return all, nil
}

// parseListener reads a line of /proc/net/tcp, where an address is 32-bit words in the machine's byte order.
func parseListener(line string) (Listener, bool) {
	const local, state, inode, listening = 1, 3, 9, "0A"
	fields := strings.Fields(line)
	if len(fields) <= inode || fields[state] != listening {
		return Listener{}, false
	}
	hexIP, hexPort, _ := strings.Cut(fields[local], ":")
	raw, _ := hex.DecodeString(hexIP)
	for i := 0; i+4 <= len(raw); i += 4 {
		binary.NativeEndian.PutUint32(raw[i:], binary.BigEndian.Uint32(raw[i:]))
	}
	ip, ok := netip.AddrFromSlice(raw)
	port, err := strconv.ParseUint(hexPort, 16, 16)
	return Listener{Address: netip.AddrPortFrom(ip.Unmap(), uint16(port)), ID: fields[inode]}, ok && err == nil
}
