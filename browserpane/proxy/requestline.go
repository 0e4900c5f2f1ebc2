package proxy

import (
	"bytes"
	"math"
	"net"
	"net/http"
	"strconv"
	"strings"

	"porthole/internal/local"
)

// A lenientConn masks each stray % in a request line, for which net/http would answer 400 in the server's place.
// It follows HTTP/1.1 just far enough to know where a request begins.
type lenientConn struct {
	bufferedConn
	// line is the part of a line that has come so far, and ready is a whole one that has yet to be read.
	line, ready []byte
	inHeaders   bool
	// body is how many bytes follow the headers. For a tunnel, a socket or a body in chunks, that is all the rest.
	body int64
}

func lenient(conn net.Conn) *lenientConn { return &lenientConn{bufferedConn: buffered(conn)} }

func (c *lenientConn) Read(p []byte) (int, error) {
	if len(c.ready) == 0 && !c.inHeaders && c.body > 0 {
		n, err := c.reader.Read(p[:min(int64(len(p)), c.body)])
		c.body -= int64(n)
		return n, err
	}
	for len(c.ready) == 0 {
		// Whatever has come is kept across an error: net/http interrupts reads with a deadline, and reads again.
		next, err := c.reader.ReadByte()
		if err != nil {
			return 0, err
		}
		if c.line = append(c.line, next); next == '\n' || len(c.line) > http.DefaultMaxHeaderBytes {
			c.ready, c.line = c.follow(c.line), c.line[:0]
		}
	}
	n := copy(p, c.ready)
	c.ready = c.ready[n:]
	return n, nil
}

func (c *lenientConn) follow(line []byte) []byte {
	switch name, value, _ := strings.Cut(string(line), ":"); {
	case len(bytes.TrimSpace(line)) == 0:
		c.inHeaders = false
	case !c.inHeaders:
		if c.inHeaders = true; strings.HasPrefix(name, http.MethodConnect+" ") {
			c.body = math.MaxInt64
		}
		return []byte(local.MaskPercents(string(line)))
	case strings.EqualFold(name, "Content-Length"):
		length, _ := strconv.ParseInt(strings.TrimSpace(value), 10, 64) // net/http refuses a malformed one
		c.body = max(c.body, length)
	case strings.EqualFold(name, "Upgrade"), strings.EqualFold(name, "Transfer-Encoding"):
		c.body = math.MaxInt64
	}
	return line
}

// writtenTarget is a request's path and query as the browser wrote them. net/url would encode them anew.
func writtenTarget(r *http.Request) string {
	target := local.UnmaskPercents(r.RequestURI)
	if _, rest, absolute := strings.Cut(target, "://"); absolute && !strings.HasPrefix(target, "/") {
		return "/" + strings.TrimPrefix(rest[strings.IndexAny(rest+"/", "/?"):], "/")
	}
	return target
}

// Address is the whole address of a request that has reached the proxy.
func Address(r *http.Request) string { return r.URL.Scheme + "://" + r.URL.Host + writtenTarget(r) }
