# The example shop: its source, its built UI and its built server, packed for the binary to embed.
SHOP := examples/shop
SHOP_BUNDLE := app/project/example/bundle/shop.tar.gz
SHOP_SOURCES := $(shell find $(SHOP) \( -name node_modules -o -name bin -o -name ui -o -name 'shop.db*' \) -prune -o -type f -print)
ASSETS += $(SHOP_BUNDLE)
CHECKS += check-shop

# The shop's npm packages are also the workspace's, so it needs no install of its own here.
$(SHOP_BUNDLE): $(SHOP_SOURCES) | $(NODE_MODULES)
	rm -rf $(SHOP)/api/ui/assets
	npx vite build $(SHOP) --logLevel warn
	go build -C $(SHOP)/api -ldflags='-s -w' -o bin/shop .
	@tar -czf $@.part -C $(SHOP) $(SHOP_SOURCES:$(SHOP)/%=%) api/ui api/bin/shop
	@mv $@.part $@

.PHONY: check-shop
check-shop: $(NODE_MODULES) $(LINT)
	npx tsc -p $(SHOP)
	cd $(SHOP)/api && $(LINT) run
