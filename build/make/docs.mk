# docs/tools.md is written from the tools themselves. A test fails when it has drifted.
.PHONY: tool-docs
tool-docs: setup assets
	$(WITH_DISPLAY) go test ./gateway -run TestToolReferenceIsCurrent -update
