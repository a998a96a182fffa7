# All but bench need only Go. CONTRIBUTING.md says when to use what.

export CGO_ENABLED = 0

LINT_VERSION = 2.12.2
LINTER ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION)

# The packages whose tests can rewrite the files that they compare with.
GOLDEN = $(sort $(dir $(shell grep -rl --include='*_test.go' '"update"' .)))

.PHONY: build test lint bench golden

build:
	go build -o tiercel ./cmd/tiercel

test:
	go test ./...

lint:
	go vet ./...
	$(LINTER) run ./...

# For one group only: make bench ONLY=sites
bench:
	bench/run $(ONLY)

golden:
	go test $(GOLDEN) -update
