#!/bin/sh
# Usage: cross-build.sh BUILD TARGET
# Builds the library and the command for one of zig's targets, such as aarch64-macos, into
# BUILD/cross/TARGET.
set -eu

source=$(cd "$(dirname "$0")/.." && pwd)
build=$(cd "$1" && pwd)
target=$2
out=$build/cross/$target
PATH=$build/tools-bin:$PATH

# The libraries that are only headers come from this machine, without the rest of its headers.
mkdir -p "$out/headers" "$out/tools"
ln -sf /usr/include/CLI /usr/include/xxhash.h "$out/headers/"
for tool in cc c++ ar ranlib; do
  case $tool in c*) flags="-target $target" ;; *) flags= ;; esac
  printf '#!/bin/sh\nexec zig %s %s "$@"\n' "$tool" "$flags" >"$out/tools/$tool"
  chmod +x "$out/tools/$tool"
done
case $target in *-macos*) system=Darwin ;; *) system=Linux ;; esac
case $target in *-musl) linking=-dynamic ;; *) linking= ;; esac

# Linking CMake's probes would make zig build its runtime libraries a second time, for debugging.
cmake -S "$source" -B "$out" --log-level=WARNING -DSEEDPIN_HELPERS=OFF \
  -DCMAKE_COMPILE_WARNING_AS_ERROR=ON -DCMAKE_EXE_LINKER_FLAGS="$linking" \
  -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_LINK_DEPENDS_USE_LINKER=OFF \
  -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY \
  -DCMAKE_SYSTEM_NAME="$system" -DCMAKE_SYSTEM_PROCESSOR="${target%%-*}" \
  -DCMAKE_C_COMPILER="$out/tools/cc" -DCMAKE_CXX_COMPILER="$out/tools/c++" \
  -DCMAKE_AR="$out/tools/ar" -DCMAKE_RANLIB="$out/tools/ranlib" \
  -DCMAKE_INSTALL_NAME_TOOL=llvm-install-name-tool -DCMAKE_INCLUDE_PATH="$out/headers" >/dev/null
cmake --build "$out" --parallel "$(getconf _NPROCESSORS_ONLN)" --target "${3:-seedpin}" -- -s -k
