//go:build darwin || likemac

package control

import "fmt"

func (s Socket) withAddress(use func(address string) error) error {
	const limit = 103
	if len(s.path()) > limit {
		return fmt.Errorf("the socket path %s is longer than %d bytes; set PORTHOLE_HOME to a shorter folder", s.path(), limit)
	}
	return use(s.path())
}
