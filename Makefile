GOLANGCI_LINT ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2
MODULES := . e2e e2e/example e2e/bench
# go.mod ignores the provider's runtime, so no pattern finds it. It is built with the requirements of e2e.
RUNTIME := $(addprefix ../internal/runtime/provider,/ /internal/plan /internal/plugin)

.PHONY: build generate test quick corpus crossplane fuzz bench benchmarks lint

build: ## Build bin/kindgen.
	go build -o bin/ .

generate: ## Regenerate the examples.
	cd e2e/example && go generate ./...
	cd e2e && go generate ./controller

# go test would vet every dependency again, with other flags than those of make lint.
test: quick ## Run the tests that need only Go.
	cd e2e && go test -vet=off -count=1 -timeout 60m $(RUNTIME) ./...

quick: ## Run the tests of the root module.
	go test -vet=off ./...

corpus: ## Generate, compile and install everything in ../shared/corpus.
	cd e2e && KINDGEN_TEST_CORPUS=all go test -vet=off -count=1 -timeout 3h -run '^Test(Corpus|CorpusConverts|OpenStack|SuggestionsOnTheCorpus|CrossplaneOnRealProviders|EachOperatorAlone|ReadmeOnCloudflare)$$' -v .

crossplane: ## Have the real Crossplane install a package, and switch to one from upjet's.
	cd e2e && go test -vet=off -count=1 -timeout 2h -tags crossplane -run '^TestCrossplane(InstallsThePackage|MovesFromUpjet)$$' -v .

fuzz: ## Fuzz each of our parsers for a while.
	go test ./internal/configfile -run '^$$' -fuzz FuzzTypeExpression -fuzztime 30s
	go test ./internal/fieldpath -run '^$$' -fuzz FuzzParse -fuzztime 30s
	go test ./internal/source/docs -run '^$$' -fuzz FuzzPage -fuzztime 30s -fuzzminimizetime 1s

bench: ## Measure kindgen beside its peers. SECTIONS picks among: upjet stock release aws cloudflare loop scale cold awsprovider reconciles provider.
	cd e2e/bench && go run . $(SECTIONS)

benchmarks: ## Run the Go benchmarks.
	cd e2e && go test -run '^$$' -bench . -timeout 40m .
	go test ./internal/source/docs -run '^$$' -bench .

# golangci-lint analyses every dependency again for each go.mod, so it runs once, on a workspace of all the modules.
lint: ## Type-check and lint every module.
	set -e; for m in $(MODULES); do (cd $$m && go build ./... && go vet -tags crossplane ./...); done
	cd e2e && go vet $(RUNTIME)
	set -e; work=$$(mktemp -d); trap 'rm -r "$$work"' EXIT; export GOWORK=$$work/go.work; \
		go work init $(abspath $(MODULES)); $(GOLANGCI_LINT) run $(patsubst %,./%/...,$(MODULES)) $(RUNTIME:.%=%)
