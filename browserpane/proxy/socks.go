package proxy

import (
	"encoding/binary"
	"errors"
	"io"
	"net"
	"strconv"
)

// libsoup never offers HTTP/2 through an HTTP proxy, but its later versions do through SOCKS 5 (RFC 1928).
const (
	socksVersion     = 5
	socksConnect     = 1
	socksSucceeded   = 0
	socksUnreachable = 4
)

// socksTarget greets a client, and returns the host and port that it asks for.
func socksTarget(client bufferedConn) (address string, err error) {
	read := func(n int) []byte {
		data := make([]byte, n)
		if err == nil {
			_, err = io.ReadFull(client, data)
		}
		return data
	}
	read(int(read(2)[1]))
	_, _ = client.Write([]byte{socksVersion, 0}) // no sign-in; a failure shows in the next read
	request := read(4)
	var host string
	switch request[3] {
	case 1:
		host = net.IP(read(net.IPv4len)).String()
	case 3:
		host = string(read(int(read(1)[0])))
	case 4:
		host = net.IP(read(net.IPv6len)).String()
	}
	if err == nil && (request[1] != socksConnect || host == "") {
		return "", errors.New("not a SOCKS request for a connection")
	}
	port := binary.BigEndian.Uint16(read(2))
	return net.JoinHostPort(host, strconv.Itoa(int(port))), err
}

func socksReply(refusal error) []byte {
	status := byte(socksSucceeded)
	if refusal != nil {
		status = socksUnreachable
	}
	return []byte{socksVersion, status, 0, 1, 0, 0, 0, 0, 0, 0}
}
