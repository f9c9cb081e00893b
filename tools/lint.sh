#!/bin/sh
# Runs every formatter check, linter and type checker. Takes the configured build directory.
set -eu

build=$(cd "$1" && pwd)
PATH=$build/tools-bin:$PATH
each() {
  pattern=$1
  shift
  git ls-files -z --cached --others --exclude-standard | grep -zE "$pattern" | xargs -0 "$@"
}

each '\.(c|cpp|h)$' clang-format-22 --dry-run --Werror
tools/check-includes.sh
each '\.(sh|bash)$|^\.ci/run$|/seedpin-ci$' shellcheck
actionlint
[ -z "$(gofmt -l tests/go | tee /dev/stderr)" ]
(cd tests/go && go vet ./...)
each '\.py$' flake8 --max-line-length 100
each '^(shim|tools)/.*\.py$' mypy --strict --allow-untyped-decorators --cache-dir "$build/mypy"
each '\.rb$' rubocop --cache false --format emacs
each '\.lua$' luacheck --quiet --std lua54

modules=$build/node-tools/node_modules
tools/install-node-packages.sh tools/lint "$build/node-tools"
each '\.[cm]js$' env NODE_PATH="$modules" "$modules/.bin/eslint" --config tools/lint/eslint.config.cjs \
  --max-warnings 0
each '^(shim|tools/plugins)/.*\.cjs$' "$modules/.bin/tsc" --allowJs --checkJs --noEmit --strict \
  --target es2022 --module nodenext --typeRoots "$modules/@types" --types node

# Most entries are unity units, whose sources the header filter reaches. They start first.
# Files for other systems are not in this build. Their own builds make warnings errors.
sed -n 's/^ *"file": "\(.*\)",\{0,1\}$/\1/p' "$build/compile_commands.json" | sort -u |
  awk '{ print !/UnifiedSource/, $0 }' | sort | cut -d ' ' -f 2- | tr '\n' '\0' |
  xargs -0 -n 1 -P "$(getconf _NPROCESSORS_ONLN)" clang-tidy-22 --quiet -p "$build" \
    --extra-arg=-Wno-unknown-warning-option --extra-arg=-fno-caret-diagnostics
