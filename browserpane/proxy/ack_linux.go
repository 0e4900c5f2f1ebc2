package proxy

import (
	"net"
	"syscall"
)

// ackAtOnce has the next answer acknowledged without the usual 40 ms delay. A server that writes an answer in pieces, as
// Django's does, holds back each piece until then. Linux forgets this setting with every write.
func ackAtOnce(conn net.Conn) {
	if tcp, ok := conn.(*net.TCPConn); ok {
		if raw, err := tcp.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { _ = syscall.SetsockoptInt(int(fd), syscall.IPPROTO_TCP, syscall.TCP_QUICKACK, 1) })
		}
	}
}
