# Installing and packaging. `make install`, the tarball and the .deb all start from one staged tree.
PREFIX ?= $(HOME)/.local
VERSION := $(shell sed -n 's/^const Number = "\(.*\)"/\1/p' app/version/version.go)
STAGE := build/out/porthole-$(VERSION)
NFPM_VERSION := v2.45.2
NFPM := $(PORTHOLE_TOOLS)/nfpm-$(NFPM_VERSION)/nfpm
STATIC_PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
FULL_DEPS += package-app package-test-setup

$(NFPM):
	GOFLAGS= GOBIN=$(dir $@) go install github.com/goreleaser/nfpm/v2/cmd/nfpm@$(NFPM_VERSION)

.PHONY: stage install uninstall package package-app package-cli package-test-setup
stage: setup assets
	build/package/stage.sh $(STAGE)

install: stage
	$(STAGE)/install.sh "$(PREFIX)"

uninstall:
	build/package/install.sh --remove "$(PREFIX)"

package: package-app package-cli

package-cli: stage
	build/package/static.sh $(STAGE) $(VERSION) $(STATIC_PLATFORMS)

package-app: stage $(NFPM)
	build/package/pack.sh $(STAGE) $(VERSION) $(NFPM)

package-test-setup:
	@build/setup.sh full
