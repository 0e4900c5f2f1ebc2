# How well `porthole verify` judges seeded edits. VERIFY passes flags, such as VERIFY='-apps shop -edits broken/'.
VERIFY_TOOLS := $(PORTHOLE_TOOLS)/verify
VERIFY_CONDA := django=6.0.3 gitea=1.25.5

$(VERIFY_TOOLS)/conda/bin/gitea:
	@command -v micromamba >/dev/null || { echo "Django and Gitea come from conda-forge, through micromamba." \
	  "Install it first: https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html" >&2; exit 1; }
	micromamba create -y -p $(VERIFY_TOOLS)/conda --override-channels -c conda-forge $(VERIFY_CONDA)

$(VERIFY_TOOLS)/starter/$(NODE_MODULES): e2e/fixtures/verify/starter/package-lock.json
	mkdir -p $(VERIFY_TOOLS)/starter
	cp $(<D)/package.json $< $(VERIFY_TOOLS)/starter
	cd $(VERIFY_TOOLS)/starter && npm ci --ignore-scripts --loglevel=error
	@touch $@

# An X server in the namespace cannot see which displays are taken, so it gets a folder of its own for its socket.
WITHOUT_NETWORK := unshare --map-root-user --net --mount sh -c \
  'ip link set lo up && mkdir -p /tmp/.X11-unix && mount -t tmpfs none /tmp/.X11-unix && exec "$$@"' sh

.PHONY: real-apps bench-verify
real-apps: $(VERIFY_TOOLS)/conda/bin/gitea $(VERIFY_TOOLS)/starter/$(NODE_MODULES)

bench-verify: build test-setup real-apps
	go build -o build/out/benchverify ./e2e/benchverify
	$(WITHOUT_NETWORK) build/out/benchverify $(VERIFY) build/bin/porthole
