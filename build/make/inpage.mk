# The scripts that run inside pages.
INPAGE := browserpane/inpage/dist/isolated.js
COMMANDS := browserpane/inpage/src/commands.gen.ts
ASSETS += $(INPAGE) $(COMMANDS)
CHECKS += check-inpage

$(INPAGE): $(NODE_MODULES) browserpane/inpage/build.mjs $(shell find browserpane/inpage/src -type f ! -name '*.gen.ts*')
	npm run --silent build -w browserpane/inpage

$(COMMANDS): $(wildcard browserpane/inpage/*.go browserpane/engine/quirks.go build/bridgegen/*.go)
	@go run ./build/bridgegen inpage > $@.new && mv $@.new $@

bridge: $(COMMANDS)

.PHONY: check-inpage
check-inpage: $(NODE_MODULES) $(COMMANDS)
	npx tsc -p browserpane/inpage
