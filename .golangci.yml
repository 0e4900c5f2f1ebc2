version: "2"

run:
  build-tags: [desktop, production, webkit2_41, full, soak]
  allow-serial-runners: true

linters:
  default: standard
  enable: [depguard, errorlint, misspell, nolintlint, unconvert]
  exclusions:
    presets: [std-error-handling]
  settings:
    staticcheck:
      # ST1003 trips over the names that cgo makes. ST1005 wants lower-case errors;
      # many of ours are whole sentences shown to people.
      checks: [all, -ST1003, -ST1005, -QF1008]
    depguard:
      # Imports run one way: app → gateway → journeys → browserpane → engine.
      rules:
        internal:
          files: ["${base-path}/internal/**"]
          deny:
            - { pkg: porthole/browserpane, desc: internal packages are leaves }
            - { pkg: porthole/journeys, desc: internal packages are leaves }
            - { pkg: porthole/gateway, desc: internal packages are leaves }
            - { pkg: porthole/app, desc: internal packages are leaves }
        engine:
          files: ["${base-path}/browserpane/engine/*.go"]
          list-mode: strict
          allow: [$gostd]
        browserpane:
          files: ["${base-path}/browserpane/**"]
          deny:
            - { pkg: porthole/journeys, desc: browserpane knows no journeys }
            - { pkg: porthole/gateway, desc: browserpane knows no tools }
            - { pkg: porthole/app, desc: browserpane knows no threads }
        journeys:
          files: ["${base-path}/journeys/**"]
          deny:
            - { pkg: porthole/gateway, desc: journeys know no tools }
            - { pkg: porthole/app, desc: journeys know no threads }
        gateway:
          files: ["${base-path}/gateway/**"]
          deny:
            - { pkg: porthole/app, desc: the gateway declares interfaces that app supplies }
        gateway-parts:
          files: ["${base-path}/gateway/*/*.go"]
          deny:
            - { pkg: porthole/gateway$, desc: "replies, schemas and transports know no tools" }
            - { pkg: porthole/journeys, desc: "replies, schemas and transports know no journeys" }
            - { pkg: porthole/browserpane, desc: "replies, schemas and transports know no browser" }
        after-turn:
          files:
            - ${base-path}/app/afterturn/**
            - ${base-path}/app/errors/**
            - ${base-path}/app/project/**
          deny:
            - { pkg: porthole/app/store, desc: these run without a database }
            - { pkg: porthole/app/threads, desc: these run without a thread }
            - { pkg: porthole/app/workspace, desc: the workspace calls these }
        threads:
          files: ["${base-path}/app/threads/**", "!$test"]
          deny:
            - { pkg: porthole/app/workspace, desc: threads declare interfaces that the workspace supplies }
        core:
          files: ["!${base-path}/app/desktop/**", "!${base-path}/app/cli/**", "!${base-path}/e2e/**", "!$test"]
          deny:
            - { pkg: porthole/app/core, desc: only the window and the command put the app together }
        webkit:
          files:
            [
              "!${base-path}/app/engines/webkit.go",
              "!${base-path}/app/desktop/**",
              "!${base-path}/e2e/**",
              "!${base-path}/browserpane/webkit/**",
              "!${base-path}/browserpane/browsertest/**",
            ]
          deny:
            - { pkg: porthole/browserpane/webkit, desc: only app/engines chooses the engine }
        chromium:
          files: ["!${base-path}/app/engines/**", "!${base-path}/e2e/**", "!${base-path}/browserpane/browsertest/**"]
          deny:
            - { pkg: porthole/browserpane/chromium, desc: only app/engines chooses the engine }
        desktop:
          files: ["!${base-path}/app/cli/window.go", "!${base-path}/e2e/**"]
          deny:
            - { pkg: porthole/app/desktop, desc: the window needs cgo and the rest builds without }
        wails:
          files: ["!${base-path}/app/desktop/**"]
          deny:
            - { pkg: github.com/wailsapp/wails, desc: everything below app/desktop runs without the window }

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [porthole]
