include(CheckSymbolExists)
check_symbol_exists(__GLIBC__ features.h SEEDPIN_HAS_GLIBC)

set(shared_os_sources os/linux/preload.cpp os/linux/shared_run.cpp os/linux/system.cpp)
set(os_directories hooks/linux os/linux runtimes/linux)
set(os_libraries c $<$<CXX_COMPILER_ID:GNU>:gcc>)
set(os_link_options -nostdlib LINKER:--gc-sections,-z,now,-z,nodelete,-z,defs)
if(CMAKE_CROSSCOMPILING)
  # zig's linker takes few options.
  list(APPEND os_link_options LINKER:-Bsymbolic)
else()
  # Each segment and each import costs every process some microseconds.
  list(APPEND os_link_options LINKER:--as-needed,-Bsymbolic-functions,-O1
    LINKER:-z,norelro,--sort-section=name,-z,noseparate-code,--hash-style=gnu)
endif()

if(SEEDPIN_HAS_GLIBC)
  list(APPEND os_directories hooks/glibc os/linux/glibc)
  list(APPEND os_link_options "-Wl,--version-script=${CMAKE_CURRENT_LIST_DIR}/glibc/versions.map")
else()
  list(APPEND os_directories hooks/musl os/linux/musl)
endif()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND SEEDPIN_HAS_GLIBC)
  list(APPEND os_directories os/linux/x86_64 go)
  set(has_payload TRUE)
endif()
