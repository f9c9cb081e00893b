#!/bin/sh
# Installs the Debian or Ubuntu packages that are missing for the groups that it is given,
# or on macOS those of Homebrew. GCC, CMake and Node come from PATH, since Debian's are too old.
set -eu

packages_for() {
  case $1 in
    build)
      echo libcli11-dev libcurl4-openssl-dev libdw-dev libmicrohttpd-dev \
        libpugixml-dev libsimdjson-dev libssl-dev libunwind-dev libxxhash-dev nlohmann-json3-dev
      ;;
    test)
      echo curl doctest-dev fakeroot gdb iproute2 libgnutls30 libgtest-dev libjemalloc2 libssl-dev \
        libtcmalloc-minimal4 musl-tools openssh-client openssl procps python3 strace tzdata uuid-dev valgrind zsh
      echo default-jdk-headless lua5.4 php-cli python3-hypothesis python3-numpy python3-pytest \
        python3-pytest-xdist ruby ruby-minitest ruby-rspec
      [ "$(uname -m)" != x86_64 ] || echo busybox-static libc6-i386
      ;;
    package) echo dpkg-dev file ;;
    clang) echo clang-22 libclang-rt-22-dev ;;
    ports) echo cmake dpkg-dev file gcc-aarch64-linux-gnu libc6-dev-arm64-cross man-db patchelf pkg-config qemu-user zsh ;;
    bench) echo autoconf automake faketime mitmproxy redis-server ;;
    lint) echo clang-format-22 clang-tidy-22 flake8 git lua-check mypy rubocop shellcheck ;;
  esac
}

if [ "$(uname)" = Darwin ]; then
  exec brew install --quiet cli11 cmake doctest libmicrohttpd nlohmann-json openssl@3 pugixml simdjson xxhash
fi

# Newer releases add t64 to the names of some libraries.
is_installed() {
  dpkg-query --show --showformat '${db:Status-Status}\n' "$1" "$1t64" 2>/dev/null | grep -qx installed
}

missing=
for group; do
  for package in $(packages_for "$group"); do
    is_installed "$package" || missing="$missing $package"
  done
done
[ -n "$missing" ] || exit 0

as_root=
[ "$(id -u)" = 0 ] || as_root=sudo
if ! command -v apt-get >/dev/null || ! command -v "${as_root:-env}" >/dev/null; then
  echo "Cannot install packages here. Going on, in case you have the equivalents of:$missing" >&2
  exit 0
fi

echo "Installing missing packages with ${as_root:+sudo }apt-get:$missing" >&2
$as_root apt-get update -qq || echo "Going on with the package lists that are there." >&2
# shellcheck disable=SC2086 # One word for each package.
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing >/dev/null
