// Package version names this release.
package version

// Number is the release, as `porthole version` prints it.
const Number = "0.2.0"
