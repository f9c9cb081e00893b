#!/bin/sh
# Runs a flaky test until it fails, then replays the failure from the line that seedpin printed.
set -eu

build=$1
test=$build/demo/raffle_test
log=$build/demo/failure.log
PATH=$(cd "$build/bin" && pwd):$PATH
unset TEST_SEED TEST_EPOCH
cmake --build "$build" --target raffle_test >/dev/null

printf '\n== A flaky test, run under seedpin until it fails\n'
while printf '\n$ seedpin run -- %s\n' "$test" && seedpin run -- "$test" >"$log" 2>&1; do
  cat "$log"
done
cat "$log"

replay=$(grep '^TEST_SEED=' "$log")
for attempt in 1 2 3; do
  sleep 1
  printf '\n== Replay %s, a second later\n$ %s\n' "$attempt" "$replay"
  eval "$replay" >"$log.again" 2>&1 || true
  grep -v -e '^seedpin:' -e '^TEST_SEED=' "$log.again"
  cmp "$log" "$log.again"
done
printf '\nAll three replays match the failure byte for byte.\n'
