# Mailpit, which the tests of server errors start.
MAILPIT_VERSION := v1.33.1
MAILPIT := $(PORTHOLE_TOOLS)/mailpit-$(MAILPIT_VERSION)/mailpit
TEST_DEPS += $(MAILPIT)

$(MAILPIT):
	GOBIN=$(dir $@) go install github.com/axllent/mailpit@$(MAILPIT_VERSION)
