# make test     everything that CI checks: the linters, the tests and a moment of fuzzing
# make lint     go vet, golangci-lint, strict tsc and ESLint
# make sdk      build the npm package's files, in sdk/web/dist
# make compat   record the API, flags and routes that later commits must keep
# make soak     10,000 random games, and the bugs that they must catch
# make seeds    the simulations on SEEDS fresh seeds, or on those from FIRST
# make fuzz     ten minutes of each fuzz target
# make internet long games over real sockets, as root on Linux
# make traces   simulate the motion traces into bench/traces/out
# make bench    measure Dunlin and Colyseus, and write the figures in docs/performance.md
# make tables   rebuild the codec's tables, which changes the wire format
#
# The linters install themselves in .tools and node_modules. Plain
# `go test ./...` needs only Go.

.PHONY: test lint lint-go lint-js generated sdk compat soak seeds fuzz internet traces bench tables need-go need-cc need-node need-chromium need-browsers need-dotnet need-godot

# Each web folder's TypeScript is generated from the game beside it.
GAMES := $(wildcard $(foreach web,$(wildcard examples/*/web test/system/browser/web test/system/browser/*/web),$(dir $(web))game $(dir $(web))game.toml))
PACKAGES := $(patsubst %package-lock.json,%node_modules/.package-lock.json,package-lock.json $(wildcard examples/*/package-lock.json))

# These examples are modules of their own, so that Dunlin does not depend on what they use.
MODULES := examples/crates examples/native examples/realm

# These spend their time on one goroutine, or in other programs. The race detector
# would make them ten times as slow, so a test of concurrency belongs elsewhere.
SERIAL := ./examples/football/rules ./examples/playground/rules ./internal/sdk/cil ./test/contract/docs ./test/contract/imports \
	./test/sim/ending ./test/sim/entity ./test/sim/fuzz ./test/sim/growth ./test/sim/owner ./test/sim/player ./test/sim/promise \
	./test/sim/question ./test/sim/random ./test/sim/shared ./test/system/clients ./test/system/csharp ./test/system/godot ./test/system/install

# These have tests of C#, Godot or other browsers among others. Those are named for it, and likewise do without the race detector.
SOME_ENGINES := ./cmd/dunlin ./test/system/football

# With empty caches, a package that compiles games can outlast go test's usual ten minutes.
TEST := go test -timeout 30m

test: need-cc need-chromium need-browsers need-dotnet need-godot lint
	$(TEST) -tags browser,dotnet,godot $(SERIAL)
	$(TEST) -tags browser,dotnet,godot -run 'CSharp|Mono|Godot|Firefox' $(SOME_ENGINES)
	cd examples/crates && $(TEST) ./...
	cd examples/realm && $(TEST) -vet=off ./...
	CGO_ENABLED=1 $(TEST) -race -tags browser -skip Firefox $(filter-out $(shell go list $(SERIAL)),$(shell go list -tags browser ./...))
	.ci/fuzz 100x

lint: lint-go lint-js

lint-go: need-go
	go vet -tags browser,dotnet,godot ./...
	go vet -tags dunlin_godot ./wasm
	GOOS=wasip1 GOARCH=wasm go vet ./wasm ./internal/sdk/bridge/...
	.ci/golangci-lint run
	for module in $(MODULES); do (cd $$module && go vet ./... && ../../.ci/golangci-lint run) || exit; done

lint-js: need-node $(PACKAGES) generated
	node_modules/.bin/tsc
	node_modules/.bin/eslint --max-warnings 0 .

generated: need-go
	go build -o .tools/dunlin ./cmd/dunlin
	for game in $(GAMES); do .tools/dunlin build --out $$(dirname $$game)/web/gen $$game || exit; done

sdk: need-go need-node node_modules/.package-lock.json
	rm -rf sdk/web/dist
	node_modules/.bin/tsc -p sdk/web
	go run ./internal/cli/build/writecore >sdk/web/dist/core.wasm

# After a release, its diff may only add lines.
compat: need-go
	go test ./test/contract/compat -record

soak: need-go
	GOGC=300 go test ./test/sim/random -timeout 0 -run EveryoneAgrees -seeds 10000
	go test ./test/sim/random -timeout 0 -run Planted -plant -v
	go test ./test/sim/travel -timeout 0 -run SumOfGold -seeds 1000

SEEDS ?= 10
seeds: need-go
	.ci/seeds $(SEEDS) $(FIRST)

fuzz: need-go
	.ci/fuzz 10m

internet: need-go
	go run ./test/system/internet weather
	go run ./test/system/internet abuse -time 1m

traces: need-node bench/traces/node_modules/.package-lock.json
	node bench/traces/generate.js --out bench/traces/out

bench: need-go traces bench/peer/node_modules/.package-lock.json
	go run ./bench report docs/performance.md

# The tables learn from other seeds than those that the figures are measured on.
tables: need-go need-node bench/traces/node_modules/.package-lock.json
	node bench/traces/generate.js --out bench/traces/out/training --seed 100
	go run ./bench tables internal/wire/codec/lengths.go bench/traces/out/training/*.csv.gz

# npm writes these files last, so each stands for a finished install.
node_modules/.package-lock.json: package-lock.json | need-node
	npm ci --ignore-scripts

%/node_modules/.package-lock.json: %/package-lock.json | need-node
	cd $* && npm ci --ignore-scripts

# $(call need,COMMAND,ADVICE) stops with the advice if the command is not on PATH.
need = @command -v $(1) >/dev/null || { echo "$(1) is missing: $(2)" >&2; exit 1; }

need-go:
	$(call need,go,install Go 1.26 or later from https://go.dev/dl)

need-cc: need-go
	$(call need,$(firstword $(shell go env CC 2>/dev/null)),the race detector needs a C compiler; install gcc or clang)

need-node:
	$(call need,node,install Node.js 20.19 or later from https://nodejs.org)
	$(call need,npm,install it with Node.js from https://nodejs.org)

need-chromium:
	@.ci/need-chromium

need-browsers:
	@.ci/need-browsers

need-dotnet:
	@.ci/dotnet >/dev/null

need-godot:
	@.ci/need-godot
