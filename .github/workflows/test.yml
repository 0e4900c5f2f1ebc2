name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v7
        with:
          node-version: 22
          cache: npm
      - uses: actions/cache@v6
        with:
          path: ~/.cache/porthole-tools
          key: tools-${{ hashFiles('Makefile', 'build/make/*.mk', 'e2e/fixtures/*/*/package-lock.json') }}
      - name: Allow the user namespaces that WebKit's sandbox and the tests need
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: make test
