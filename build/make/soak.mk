# Long runs that look for rare failures and for leaks. See docs/limits.md.
SOAK_REPLAYS ?= 1000
SOAK_BREAKAGES ?= 20
SOAK_AGENTS ?= 8
SOAK_TIME ?= 10m
SOAK_RUN ?= .

.PHONY: soak
soak: test-setup build
	go test -v -count=1 -timeout 3h -tags=$(TAGS),soak ./e2e/soak -run '$(SOAK_RUN)' \
	  -replays $(SOAK_REPLAYS) -breakages $(SOAK_BREAKAGES) -agents $(SOAK_AGENTS) -time $(SOAK_TIME)
