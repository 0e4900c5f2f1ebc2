# The scripts that run inside pages.
INPAGE := browserpane/inpage/dist/isolated.js
ASSETS += $(INPAGE)
CHECKS += check-inpage

$(INPAGE): $(NODE_MODULES) $(shell find browserpane/inpage/src -type f)
	npm run --silent build -w browserpane/inpage

.PHONY: check-inpage
check-inpage: $(NODE_MODULES)
	npx tsc -p browserpane/inpage
