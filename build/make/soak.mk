# Long runs that look for rare failures and for leaks. See docs/limits.md.
SOAK_REPLAYS ?= 2000
SOAK_VERIFIES ?= 200
SOAK_KILLS ?= 200
SOAK_SEED ?= 1
SOAK_BREAKAGES ?= 20
SOAK_AGENTS ?= 8
SOAK_TIME ?= 10m
SOAK_RUN ?= .

.PHONY: soak
soak: test-setup any-chromium build
	go test -v -vet=off -count=1 -parallel 16 -timeout 3h -tags=$(TAGS),soak ./e2e/soak -run '$(SOAK_RUN)' \
	  -replays $(SOAK_REPLAYS) -verifies $(SOAK_VERIFIES) -kills $(SOAK_KILLS) -seed $(SOAK_SEED) \
	  -breakages $(SOAK_BREAKAGES) -agents $(SOAK_AGENTS) -time $(SOAK_TIME)
