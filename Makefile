# Short names for everyday commands. The build itself is CMake's.

BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
# Extra options for CMake, and for the benchmark.
CMAKE_FLAGS ?=
ARGS ?=

COMPILE = cmake --build $(BUILD) --parallel $(JOBS)
# A folder keeps the generator that it was first configured with.
GENERATOR = $(if $(wildcard $(BUILD)/CMakeCache.txt),,-G Ninja)

.NOTPARALLEL:
.PHONY: build run test bench web dotnet play net-demo lint format install two-files clean help
.PHONY: configure tool engines python web-packages

build: configure ## Build the libraries, the tool, the examples and the tests
	$(COMPILE)

run: tool ## Take a character through the course, and draw it
	$(BUILD)/amble run scenes/course.json --picture $(BUILD)/course.png

test: build ## Run the tests
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error

bench: engines configure ## Race Amble against Jolt and Bullet; try ARGS=--help
	$(COMPILE) --target amble_bench
	$(BUILD)/amble_bench $(ARGS)

web: web-packages ## Build the WebAssembly package and the playground
	npm --prefix web run build

dotnet: ## Build the NuGet package and the folder in Unity's layout
	JOBS=$(JOBS) dotnet/build $(BUILD)/dotnet

play: web-packages ## Serve the playground on this machine
	npm --prefix web run play

net-demo: build ## Run a server and 64 bots over UDP on loopback
	sh examples/net/run.sh $(BUILD)/amble_net_server $(BUILD)/amble_net_bot 10 64

lint: ## Check formatting and run the linters
	.ci/run format tidy web-lint
	dotnet/check $(BUILD)/dotnet lint

format: ## Format all C and C++
	@scripts/setup lint
	scripts/sources | xargs clang-format -i

install: build ## Install under PREFIX (default /usr/local)
	cmake --install $(BUILD) --prefix "$(PREFIX)"

two-files: python configure ## Write the core as build/two-files/amble.c and amble.h
	$(COMPILE) --target amble_two_files

clean: ## Remove what was built
	rm -rf "$(BUILD)" build-ci web/dist web/site web/src/generated

help: ## List these commands
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-9s %s\n", $$1, $$2 }' Makefile

configure:
	@scripts/setup build
	@cmake -S . -B $(BUILD) $(GENERATOR) --log-level=NOTICE $(CMAKE_FLAGS)

tool: configure
	$(COMPILE) --target amble_tool

engines:
	@scripts/setup build bullet
	@scripts/install-jolt || echo "Going on with whichever engines CMake finds."

python:
	@scripts/setup python

web-packages:
	@scripts/setup wasm web python
	@[ web/node_modules/.package-lock.json -nt web/package-lock.json ] || npm --prefix web ci
