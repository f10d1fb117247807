#!/usr/bin/env bash
# lint-rules.sh GOLANGCI-LINT
# Checks that our own lint rules refuse the marked lines of their samples, and no others.
# A pattern that has stopped matching would otherwise let everything pass.
set -euo pipefail
samples=internal/lint/testdata/forms

# The linter's cache takes no account of the rules.
GOLANGCI_LINT_CACHE=$(mktemp -d)
export GOLANGCI_LINT_CACHE
trap 'rm -rf "$GOLANGCI_LINT_CACHE"' EXIT

marked=$(grep -Hn '// refused$' "$samples"/*.go | cut -d: -f1,2 | sort)
findings=$("$1" run --allow-parallel-runners --enable-only gocritic --uniq-by-line=false --issues-exit-code 0 "./$samples")
refused=$(awk -F: '/ ruleguard: / { print $1 ":" $2 }' <<<"$findings" | sort -u)

if ! diff <(echo "$marked") <(echo "$refused"); then
  echo "internal/lint/rules.go passes the lines shown with <, and wrongly refuses those shown with >." >&2
  exit 1
fi
