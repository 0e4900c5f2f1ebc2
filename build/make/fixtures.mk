# Apps on real libraries that the browser tests run against.
HARDPAGES := e2e/fixtures/hardpages
FRAMEWORKS := e2e/fixtures/frameworks
NEXTJS := $(FRAMEWORKS)/nextjs
TEST_DEPS += $(HARDPAGES)/dist/index.html $(FRAMEWORKS)/$(NODE_MODULES)
FULL_DEPS += $(NEXTJS)/$(NODE_MODULES)
CHECKS += check-hardpages

$(HARDPAGES)/$(NODE_MODULES) $(FRAMEWORKS)/$(NODE_MODULES) $(NEXTJS)/$(NODE_MODULES): %/$(NODE_MODULES): %/package-lock.json
	cd $* && npm ci --ignore-scripts
	@touch $@

$(HARDPAGES)/dist/index.html: $(HARDPAGES)/$(NODE_MODULES) $(wildcard $(HARDPAGES)/*.html $(HARDPAGES)/*.js $(HARDPAGES)/src/*)
	cd $(HARDPAGES) && npm run --silent build

.PHONY: check-hardpages
check-hardpages: $(NODE_MODULES) $(HARDPAGES)/$(NODE_MODULES)
	npx tsc -p $(HARDPAGES)
