# The official TypeScript MCP SDKs, which the tests use as clients.
MCP_CLIENT := e2e/fixtures/mcpclient
TEST_DEPS += $(MCP_CLIENT)/$(NODE_MODULES)

$(MCP_CLIENT)/$(NODE_MODULES): $(MCP_CLIENT)/package-lock.json
	cd $(MCP_CLIENT) && npm ci --ignore-scripts
	@touch $@
