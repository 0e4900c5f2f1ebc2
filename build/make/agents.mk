# Real coding agents, which the tests run against a scripted model. They are large, so they live outside the checkout.
AGENTS := $(PORTHOLE_TOOLS)/agents
TEST_DEPS += $(AGENTS)/opencode/$(NODE_MODULES)
FULL_DEPS += $(AGENTS)/others/$(NODE_MODULES) $(AGENTS)/terminal/$(NODE_MODULES)

$(AGENTS)/%/$(NODE_MODULES): e2e/fixtures/agents/%/package-lock.json
	mkdir -p $(AGENTS)/$*
	cp $(<D)/package.json $< $(AGENTS)/$*
	cd $(AGENTS)/$* && npm ci --ignore-scripts --loglevel=error
	@touch $@
