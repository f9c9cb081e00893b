#!/bin/sh
# Includes point one way.
set -eu

# Each folder may include from itself, and from those named before it.
check_layers() {
  allowed=include
  for folder; do
    allowed="$allowed|${folder#*/}"
    if grep -rnP "^#include \"(?!($allowed)/)[a-z_]+/" "$folder"; then
      echo 'These includes point the wrong way. See docs/architecture.md.' >&2
      exit 1
    fi
  done
}

check_layers shim/core shim/os shim/trace shim/clock shim/state shim/file_times shim/runtimes \
  shim/hooks shim/go shim/payload
check_layers shim/core shim/os tools/launcher tools/cli tools/http tools/trials
