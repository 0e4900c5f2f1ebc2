# The tests in Chromium, and the commands without cgo, which have no other engine.
IN_CHROMIUM := PORTHOLE_TEST_ENGINE=chromium
TEST_DEPS += any-chromium
FULL_DEPS += build-static

# tests-in FILE... is a pattern for the tests in those files.
tests-in = "^($$(sed -n 's/^func \(Test[A-Za-z0-9]*\)(t .*/\1/p' $(1) | paste -s -d '|'))\$$"
GUARD_TESTS := $(call tests-in,browserpane/guard_test.go)
BROWSER_PACKAGES := ./e2e/hardpages ./journeys/replay ./journeys/verify ./journeys/workbench ./gateway ./browserpane ./app/workspace
WINDOWLESS_TESTS := $(call tests-in,e2e/flows/command_test.go e2e/flows/verify_test.go e2e/agenttools/windowless_test.go e2e/agenttools/turns_test.go)

.PHONY: any-chromium build-static
any-chromium:
	@command -v google-chrome >/dev/null || command -v chromium-browser >/dev/null || build/setup.sh chromium

# The tag likemac takes the code that a Mac runs wherever Linux can run it too.
build-static: setup assets
	CGO_ENABLED=0 go build -tags=likemac -o build/bin/static/porthole .
