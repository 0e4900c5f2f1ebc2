# Exported journeys are proven by running them in Playwright, on the system's Chromium.
PLAYWRIGHT := e2e/fixtures/playwright
FULL_DEPS += chromium $(PLAYWRIGHT)/$(NODE_MODULES)

$(PLAYWRIGHT)/$(NODE_MODULES): $(PLAYWRIGHT)/package-lock.json
	cd $(PLAYWRIGHT) && npm ci --ignore-scripts
	@touch $@

.PHONY: chromium
chromium:
	@build/setup.sh chromium
