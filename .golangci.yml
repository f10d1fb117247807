version: "2"

run:
  build-tags: [live, agents]

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - forbidigo
    - gocognit
    - gocritic
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    gocognit:
      min-complexity: 25
    gocritic:
      enabled-checks: [ruleguard]
      settings:
        ruleguard:
          rules: ${base-path}/internal/lint/rules.go
          # Otherwise rules that do not load are skipped, and everything passes.
          failOn: all
    nolintlint:
      require-explanation: true
      require-specific: true
    # These hold in internal/app alone: see the exclusions.
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^(fmt\.Print(f|ln)?|print|println|os\.Std(in|out|err))$
          msg: app returns state, and cli prints it
        - pattern: ^os\.(Getwd|Chdir|Args)$
          msg: app is given its folder and its settings as values
    # Imports point down: cli > internal/app > workflow > verify > agent > engine > gates, store,
    # and cli > tui, plain > render > gates.
    depguard:
      rules:
        cli:
          files: ["${base-path}/cli/**", "${base-path}/*.go"]
          deny:
            - { pkg: gatehouse/engine/workflow, desc: internal/app has the one list of workflows }
            - { pkg: gatehouse/internal/workflow, desc: internal/app has the one list of workflows }
        below-cli:
          files: [$all, "!${base-path}/cli/**", "!${base-path}/e2e/**", "!${base-path}/main.go"]
          deny:
            - { pkg: gatehouse/cli, desc: imports point down }
            - { pkg: github.com/spf13/cobra, desc: only cli knows the command line }
            - { pkg: github.com/spf13/pflag, desc: only cli knows the command line }
        no-terminal:
          files:
            - ${base-path}/internal/app/**
            - ${base-path}/internal/git/**
            - ${base-path}/internal/workflow/**
            - ${base-path}/engine/**
            - ${base-path}/store/**
            - ${base-path}/record/**
            - ${base-path}/export/**
          deny:
            - { pkg: charm.land, desc: only cli and the screens know a terminal }
            - { pkg: github.com/charmbracelet, desc: only cli and the screens know a terminal }
            - { pkg: gatehouse/tui, desc: imports point down }
            - { pkg: gatehouse/plain, desc: imports point down }
            - { pkg: gatehouse/render, desc: imports point down }
        app:
          files: ["${base-path}/internal/app/**", "!$test"]
          deny:
            - { pkg: flag$, desc: app is given its settings as values }
            - { pkg: log, desc: "app returns state, and cli prints it" }
        below-app:
          files:
            - ${base-path}/internal/git/**
            - ${base-path}/internal/workflow/**
            - ${base-path}/engine/**
            - ${base-path}/store/**
            - ${base-path}/record/**
            - ${base-path}/export/**
          deny:
            - { pkg: gatehouse/internal/app, desc: imports point down }
        workflows:
          # A test may import the workflow that it tests.
          files: ["${base-path}/engine/workflow/**", "${base-path}/internal/workflow/**", "!$test"]
          list-mode: lax
          allow: [gatehouse/internal/workflow/shared/]
          deny:
            - { pkg: gatehouse/engine/workflow, desc: what workflows share goes under internal/workflow/shared }
            - { pkg: gatehouse/internal/workflow, desc: what workflows share goes under internal/workflow/shared }
        below-workflows:
          files: ["${base-path}/engine/**", "!${base-path}/engine/workflow/**"]
          deny:
            - { pkg: gatehouse/engine/workflow, desc: imports point down }
            - { pkg: gatehouse/internal/workflow, desc: imports point down }
        below-verify:
          files: ["${base-path}/engine/**", "!${base-path}/engine/workflow/**", "!${base-path}/engine/verify/**"]
          deny:
            - { pkg: gatehouse/engine/verify, desc: imports point down }
        below-agent:
          files:
            - ${base-path}/engine/**
            - "!${base-path}/engine/workflow/**"
            - "!${base-path}/engine/verify/**"
            - "!${base-path}/engine/agent/**"
          deny:
            - { pkg: gatehouse/engine/agent, desc: imports point down }
        store:
          files: ["${base-path}/store/**", "${base-path}/internal/git/**"]
          deny:
            - { pkg: gatehouse/engine, desc: imports point down }
            - { pkg: gatehouse/gates, desc: files and git know no gate }
        records:
          files: ["${base-path}/record/**", "${base-path}/export/**"]
          deny:
            - { pkg: gatehouse/engine, desc: a design file is read with no session and no model }
        screens:
          files: ["${base-path}/tui/**", "${base-path}/plain/**", "${base-path}/render/**"]
          deny:
            - { pkg: gatehouse/internal/app, desc: screens know gates and no session }
            - { pkg: gatehouse/engine, desc: screens know gates and no engine }
            - { pkg: gatehouse/internal/workflow, desc: screens know gates and no workflow }
            - { pkg: gatehouse/store, desc: screens know gates and no store }
        render:
          files: ["${base-path}/render/**"]
          deny:
            - { pkg: gatehouse/tui, desc: imports point down }
            - { pkg: gatehouse/plain, desc: imports point down }
            - { pkg: charm.land/bubbletea, desc: render is pure }
        leaves:
          files: ["${base-path}/gates/**", "${base-path}/safetext/**", "!$test"]
          list-mode: strict
          allow: [$gostd]
        scripted:
          files:
            - ${base-path}/internal/workflow/**
            - ${base-path}/engine/**
            - ${base-path}/store/**
            - ${base-path}/record/**
            - ${base-path}/export/**
            - ${base-path}/tui/**
            - ${base-path}/plain/**
            - ${base-path}/render/**
            - "!$test"
          deny:
            - { pkg: gatehouse/examples, desc: scripted replies are for the demo and for tests }
        testkit:
          files: [$all, "!$test", "!${base-path}/internal/testkit/**"]
          deny:
            - { pkg: gatehouse/internal/testkit, desc: it is for tests alone }
  exclusions:
    presets: [std-error-handling]
    rules:
      - { linters: [forbidigo], path-except: ^internal/app/ }
      - { linters: [forbidigo], path: _test\.go$ }

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
