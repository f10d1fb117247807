#!/usr/bin/env bash
# Holds the exported API of the module in the current folder, internal packages aside.
#   api.sh APIDIFF check           fails on a change that breaks any release under api/
#   api.sh APIDIFF record VERSION  describes today's API in api/VERSION.zip
# A description is an archive in apidiff's own format, and not the compiler's, so a newer Go
# does not outdate it. A newer Go may need a newer apidiff, to load today's code. If that one
# cannot read a description, the check fails: record it again from the release's source.
set -euo pipefail
apidiff=$1
module=$(go list -m)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Every machine sees the same files.
export GOOS=linux

check() {
  local status=0 release changes
  "$apidiff" -m -w "$scratch/today.zip" "$module"
  for release in api/*.zip; do
    # apidiff names each internal package on stderr, and exits 0 whatever changes it finds.
    if ! changes=$("$apidiff" -m -incompatible "$release" "$scratch/today.zip" 2>"$scratch/stderr"); then
      echo "apidiff cannot compare with $release:"
      cat "$scratch/stderr"
      status=1
    elif [ -n "$changes" ]; then
      echo "These changes break the API that $release describes:"
      echo "$changes"
      status=1
    fi
  done
  return "$status"
}

record() {
  local release=api/$1.zip
  if [ -e "$release" ]; then
    echo "$release exists, and a release's API is never rewritten. Set the new version first." >&2
    return 1
  fi
  # Export data names source files, and -trimpath keeps this machine's folders out of them.
  GOFLAGS="${GOFLAGS:-} -trimpath" "$apidiff" -m -w "$scratch/today.zip" "$module"
  mkdir -p api
  mv "$scratch/today.zip" "$release"
}

case ${2:-} in
  check) check ;;
  record) record "${3:?give the version to record}" ;;
  *)
    echo "Usage: api.sh APIDIFF check | record VERSION" >&2
    exit 2
    ;;
esac
