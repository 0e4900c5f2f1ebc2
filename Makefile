TAGS := desktop,production,webkit2_41
export GOFLAGS := $(GOFLAGS) -trimpath -tags=$(TAGS)
# By default, a program with the race detector waits a second before it exits.
export GORACE ?= atexit_sleep_ms=0

# Pinned tools are kept outside the checkout, so that each is built once per machine.
export PORTHOLE_TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/porthole-tools
LINT_VERSION := v2.15.0
LINT := $(PORTHOLE_TOOLS)/golangci-lint-$(LINT_VERSION)/golangci-lint
NODE_MODULES := node_modules/.package-lock.json
WITH_DISPLAY := xvfb-run --auto-servernum --server-args='-screen 0 2560x1600x24 -nolisten tcp'

# The files in build/make add to these lists.
ASSETS :=      # generated files that the binary embeds
TEST_DEPS :=   # what the tests need installed or built
FULL_DEPS :=   # what only the slow tests need
CHECKS :=      # further linters and type checks

.DEFAULT_GOAL := build
.NOTPARALLEL:
include $(wildcard build/make/*.mk)

.PHONY: run build build-race assets setup test-setup lint format test test-full clean

run: build
	build/bin/porthole

build: setup assets
	go build -o build/bin/porthole .

# What the tests start when they run under the race detector.
build-race: setup assets
	go build -race -o build/bin/race/porthole .

assets: $(ASSETS)

setup:
	@build/setup.sh build

test-setup:
	@build/setup.sh build test

$(NODE_MODULES): package-lock.json
	npm ci --ignore-scripts
	@touch $@

$(LINT):
	GOFLAGS= GOBIN=$(dir $@) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

lint: test-setup assets $(NODE_MODULES) $(LINT) $(CHECKS)
	npx biome ci --colors=off --error-on-warnings .
	$(LINT) run
	go run ./build/portable

format: $(NODE_MODULES) $(LINT)
	npx biome check --write .
	$(LINT) fmt

# Tests spend much of their time waiting, so more of them run than there are cores. The linter has already run go vet.
GO_TEST := $(WITH_DISPLAY) go test -p 3 -vet=off -count=1
# Packages start in the order given, and the slowest must not be left to run alone at the end.
SLOWEST_FIRST := ./e2e/... ./...

# The race detector needs a second build of all that it covers. These layers are quick to build; app and e2e bring in
# SQLite and Wails, and are left to test-full. So are webkit's own tests, which would compile its C once more, and
# reply's, which only encode large pictures.
RACED := $$(go list ./gateway/... ./browserpane/... ./journeys/... ./internal/... | grep -vE '/(webkit|reply)$$')
test: lint build $(TEST_DEPS)
	$(GO_TEST) -race -timeout 14m $(RACED)
	$(GO_TEST) -timeout 25m $$(go list $(SLOWEST_FIRST) | grep -vxF "$(RACED)")
	$(IN_CHROMIUM) $(GO_TEST) -race -timeout 5m -run $(GUARD_TESTS) ./browserpane

# Slow tests carry the build tag `full`. A race in a process that a test starts fails that test too.
test-full: lint build-race $(TEST_DEPS) $(FULL_DEPS)
	$(GO_TEST) -race -timeout 45m -tags=$(TAGS),full $(SLOWEST_FIRST)
	$(IN_CHROMIUM) $(GO_TEST) -timeout 20m -tags=$(TAGS),full $(BROWSER_PACKAGES)
	$(IN_CHROMIUM) $(GO_TEST) -timeout 10m -tags=$(TAGS),full -run $(WINDOWLESS_TESTS) ./e2e/flows ./e2e/agenttools

clean:
	rm -rf build/bin build/out frontend/dist browserpane/inpage/dist
