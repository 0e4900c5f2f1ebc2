//go:build !linux

package proxy

import "net"

// ackAtOnce needs a setting that only Linux has.
func ackAtOnce(net.Conn) {}
