//go:build !likemac

package control

import (
	"fmt"
	"os"
)

// withAddress reaches the socket through its open folder, because an address holds only 107 bytes of path.
func (s Socket) withAddress(use func(address string) error) error {
	dir, err := os.Open(s.dir)
	if err != nil {
		return err
	}
	defer dir.Close()
	return use(fmt.Sprintf("/proc/self/fd/%d/%s", dir.Fd(), s.name))
}
