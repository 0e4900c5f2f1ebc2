// Porthole puts a browser beside each coding-agent thread.
package main

import (
	"os"

	"porthole/app/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:]))
}
