LINT_VERSION := v2.15.0
LINT := bin/golangci-lint-$(LINT_VERSION)
APIDIFF_VERSION := v0.0.0-20261211212107-2c960c75c82f
APIDIFF := bin/apidiff-$(APIDIFF_VERSION)
FREEZE := bin/freeze

VERSION := $(shell sed -n 's/^const version = "\(.*\)"/\1/p' cli/cli.go)
PREFIX ?= $(HOME)/.local

# The race detector needs a C compiler. Without one, run: make test RACE=
RACE ?= -race

# The seed makes the property tests and the kills repeatable. Another explores: make test SEED=7
SEED ?= 1
KILLS ?= 1400
FUZZTIME ?= 30s

.PHONY: build install dist test test-race test-live test-openspec test-agents soak fuzz fixtures bench bench-checks catalog picture lint record-api clean

build:
	CGO_ENABLED=0 go build -o gatehouse .

install: build
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install -m 755 gatehouse '$(DESTDIR)$(PREFIX)/bin/gatehouse'

dist:
	scripts/dist.sh $(VERSION)

IN_PROCESS = $(filter-out gatehouse/e2e,$(shell go list ./...))
SEEDED = RAPID_SEED=$(SEED) RAPID_NOFAILFILE=true

# The race detector makes tests that are heavy with text over ten times slower, so these get it only
# from test-race. e2e gives it to the stories that have a screen at work, or calls side by side.
TEXT_HEAVY = gatehouse/engine/workflow/% gatehouse/internal/workflow/% gatehouse/store/format/% \
	gatehouse/internal/app gatehouse/export gatehouse/record gatehouse/render

# e2e often waits for a terminal, so more of its tests run at once than there are cores.
test:
	$(SEEDED) RAPID_CHECKS=100 go test $(RACE) -timeout 30m $(filter-out $(TEXT_HEAVY),$(IN_PROCESS))
	$(SEEDED) RAPID_CHECKS=100 go test -timeout 30m $(filter $(TEXT_HEAVY),$(IN_PROCESS))
	$(SEEDED) RACE=$(RACE) go test -parallel 6 -timeout 30m ./e2e

test-race:
	$(SEEDED) RAPID_CHECKS=100 go test $(RACE) -timeout 30m $(IN_PROCESS)

# make test-live BASE_URL=http://localhost:8080/v1 MODEL=NAME [FLAGS=...] [THOUGHT=/path/to/file]
test-live:
	go test -tags live -run 'TestLive$$' -count 1 -timeout 0 -v ./e2e

test-openspec: build
	scripts/openspec.sh

# make test-agents [RUN=TestRealCodex] [AGENTS=/folder/to/keep/them/in]
test-agents:
	RUN='$(RUN)' AGENTS='$(AGENTS)' scripts/agents.sh

# The whole of each long run that test takes a sample of.
soak: test-race
	$(SEEDED) RAPID_CHECKS=1000 SOAK=1 go test -count 1 -timeout 0 $(IN_PROCESS)
	$(SEEDED) SOAK=1 SOAK_KILLS=$(KILLS) go test -run 'Released|EveryRecord|RandomMoments|FullDiskAtAnyPoint|OrdinaryProjects' -count 1 -timeout 0 -v ./e2e | \
		awk '!/^=== |^ +--- PASS/ { print } /^FAIL/ { failed = 1 } END { exit failed }'

fuzz:
	@grep -rHo --include='*_test.go' '^func Fuzz[A-Za-z]*' . | while IFS=': ' read -r file _ name; do \
		go test -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) "$$(dirname "$$file")" || exit 1; \
	done

# make fixtures [RELEASED=/path/to/gatehouse]
fixtures: RELEASED ?= gatehouse
fixtures: build
	KEEP_FIXTURES=$$('$(abspath $(RELEASED))' --version | awk '{ print $$NF }') RELEASED='$(abspath $(RELEASED))' REQUIRE_SANDBOX=1 \
		go test -run 'TestKeepFixtures|TestKeepReadings|TestKeepWaitingPlans|TestRecordStories' -count 1 ./e2e

# One package at a time, so that none slows another. Each benchmark repeats its own work.
bench:
	go test -p 1 -run '^$$' -bench . -benchtime 1x -timeout 0 ./...

# make bench-checks [BASE_URL=http://localhost:8080/v1 MODEL=NAME [API_KEY=...]]
bench-checks:
	go test -tags live -run 'StructuralDefect|SemanticDefects|TestLiveCheckers' -count 1 -timeout 0 -v ./engine/workflow/solution ./e2e | grep -v '^=== ' | awk '{ print } /^FAIL/ { failed = 1 } END { exit failed }'

catalog:
	scripts/catalog.sh

picture: build $(FREEZE)
	scripts/picture.sh $(FREEZE) docs/design-gate.png

lint: $(LINT) $(APIDIFF)
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	go vet -tags live,agents ./...
	scripts/lint-rules.sh $(LINT)
	$(LINT) run ./...
	scripts/api.sh $(APIDIFF) check

# Run this for each release. make lint then holds every later commit to its API.
record-api: $(APIDIFF)
	scripts/api.sh $(APIDIFF) record $(VERSION)

$(LINT):
	GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
	mv bin/golangci-lint $@

$(APIDIFF):
	GOBIN=$(CURDIR)/bin go install golang.org/x/exp/cmd/apidiff@$(APIDIFF_VERSION)
	mv bin/apidiff $@

$(FREEZE):
	GOBIN=$(CURDIR)/bin go install github.com/charmbracelet/freeze@v0.2.2

clean:
	rm -rf gatehouse bin dist
