# The window's UI.
BRIDGE := frontend/src/bridge/api.gen.ts
FRONTEND := frontend/dist/index.html
ASSETS += $(BRIDGE) $(FRONTEND)
CHECKS += check-frontend

$(BRIDGE): $(shell find app gateway journeys browserpane build/bridgegen -name '*.go' ! -name '*_test.go' 2>/dev/null)
	@go run ./build/bridgegen > $@.new && mv $@.new $@

# The bridge holds only types, so a change to it needs no new bundle.
$(FRONTEND): $(NODE_MODULES) frontend/index.html frontend/vite.config.ts $(shell find frontend/src -type f ! -name '*.gen.ts*')
	npm run --silent build -w frontend -- --logLevel warn

.PHONY: bridge check-frontend
bridge: $(BRIDGE)

check-frontend: $(NODE_MODULES) $(BRIDGE)
	npx tsc -p frontend
