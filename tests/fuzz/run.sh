#!/bin/sh
# Usage: run.sh BUILD JOBS
# Runs the unit tests under ASan and UBSan, and then fuzzes the parsers. FUZZ_RUNS makes that longer.
set -eu

sanitizers='-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all'
cmake -S "$(dirname "$0")/../.." -B "$1" --log-level=WARNING -DSEEDPIN_TESTS=ON -DSEEDPIN_FUZZ=ON \
  -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_CXX_FLAGS="$sanitizers" >/dev/null
cmake --build "$1" --parallel "$2" --target seedpin_tests standalone fuzz_parsers
cd "$1"
tests/seedpin_tests --source-file='*/unit/*'

# A start for each parser, behind the byte that picks it.
mkdir -p corpus
start() { printf '%s%b' "$1" "$2" >"corpus/$(printf %s "$1$2" | cksum | tr -d ' ')"; }
start 0 '2024-03-09T16:00:00.5+01:00'
start 0 '-1d12.5h'
start 1 "# seedpin seeds, format 1\nTEST_SEED=0x7 TEST_EPOCH=1.5 TZ='a b' # why\r\n"
{ printf 2 && head -c 1000 /bin/sh; } >corpus/elf
start 2 '\0312\0376\0272\0276\0\0\0\01\01\0\0\07\0\0\0\03\0\0\0\024\0317\0372\0355\0376\07\0\0\01'
start 3 '\0361\0377\0377\0377\0\0\01\010\01'
start 4 '\0312\0376\0272\0276\0\0\0\064\0\06\01\0\01a\01\0\03()J\014\0\01\0\02\012\0\01\0\03\01\0\04Code'
start 5 '{"seedpin_fixture":1,"request":{"path":"/"},"response":{"events":[{"data":1}],"headers":{"a":"b"}}}'
start 6 '/a?key=1&b=%41\nmultipart/form-data; boundary=x\n--x\r\nContent-Disposition: a; name="b"\r\n\r\nc\r\n--x--'
start 7 'FAILED a.c:12 "x" in 1m2.5s (0:01:01)\033[0m\n'
bin/fuzz_parsers -seed=1 -runs="${FUZZ_RUNS:-100000}" -max_len=1024 -timeout=60 \
  -verbosity=0 -print_funcs=0 -print_final_stats=1 corpus
