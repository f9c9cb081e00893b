#!/bin/sh
# Usage: install-node-packages.sh SOURCE DESTINATION
# Installs the packages of SOURCE/package-lock.json in DESTINATION/node_modules, unless it has them.
set -eu

! cmp -s "$1/package-lock.json" "$2/installed-lock.json" || exit 0
echo "Installing the npm packages of $1 into $2" >&2
mkdir -p "$2"
rm -f "$2/installed-lock.json"
cp "$1/package.json" "$1/package-lock.json" "$1/.npmrc" "$2"
(cd "$2" && npm ci --loglevel=error --no-audit --no-fund >/dev/null)
cp "$1/package-lock.json" "$2/installed-lock.json"
