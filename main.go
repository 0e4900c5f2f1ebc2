// Porthole puts a browser beside each coding-agent thread.
package main

import (
	"os"

	"porthole/app/cli"
	"porthole/journeys/secrets"
)

func main() {
	secrets.FindBus()
	os.Exit(cli.Main(os.Args[1:]))
}
