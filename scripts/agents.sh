#!/usr/bin/env bash
# Installs the real Claude Code and Codex into a scratch folder, and runs the tests that drive them
# on a scripted model. It needs Linux, npm and bubblewrap. Only the installation has a network.
set -euo pipefail
claude=2.1.358
codex=0.177.4

for tool in npm bwrap; do
	command -v "$tool" >/dev/null || { echo "$0 needs $tool" >&2; exit 1; }
done
folder=${AGENTS:-}
if [ -z "$folder" ]; then
	folder=$(mktemp -d)
	trap 'rm -rf "$folder"' EXIT
fi
# An install script could run an agent outside the namespace.
npm install --loglevel error --no-audit --no-fund --ignore-scripts --prefix "$folder" \
	"@anthropic-ai/claude-code@$claude" "@openai/codex@$codex"
go mod download

# The tests run inside the namespace too, since they serve the scripted model on its loopback.
REAL_AGENTS=$(realpath "$folder") go test -tags agents -run "${RUN:-^TestReal}" -count 1 -parallel 2 -timeout 20m -v \
	-exec 'bwrap --unshare-net --die-with-parent --dev-bind / /' ./e2e
