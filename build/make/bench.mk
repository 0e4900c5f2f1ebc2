# Porthole beside its peers. BENCH passes flags, such as BENCH='-only flow -rounds 3'.
PEERS := e2e/fixtures/peers

$(PEERS)/$(NODE_MODULES): $(PEERS)/package-lock.json
	cd $(PEERS) && npm ci --ignore-scripts --loglevel=error
	chmod +x $(PEERS)/node_modules/agent-browser/bin/*linux*
	@touch $@

.PHONY: bench bench-window
bench: build test-setup chromium $(PEERS)/$(NODE_MODULES) real-apps
	go build -o build/out/bench ./e2e/bench
	$(WITHOUT_NETWORK) build/out/bench $(BENCH) build/bin/porthole $(PEERS)

# What has no peer: a real app's load beside a bare view, and the window.
bench-window: build test-setup real-apps
	$(WITHOUT_NETWORK) go test -p 1 -run '^$$' -bench . -benchtime 5x ./e2e/...
