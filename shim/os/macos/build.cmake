set(shared_os_sources os/macos/preload.cpp os/macos/shared_run.cpp os/macos/system.cpp)
set(os_directories hooks/macos os/macos runtimes/macos)
set(os_libraries "")
# Deprecated functions need hooks as much as any.
add_compile_options(-Wno-deprecated-declarations)
set(os_link_options LINKER:-dead_strip)

# A library that lacks a program's architecture kills it, and Rosetta runs both kinds.
if(NOT CMAKE_CROSSCOMPILING)
  set(CMAKE_OSX_ARCHITECTURES arm64 x86_64)
endif()
