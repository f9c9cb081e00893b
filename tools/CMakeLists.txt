# It is used as headers alone, which also suits a cross-build.
find_path(CLI11_INCLUDE_DIR CLI/App.hpp REQUIRED)

# The command runs each line once, so its time goes by the pages that it maps.
set(size_options -Os -ffunction-sections -fdata-sections)

# CLI11 is slow to compile, so its one shared source joins the unity unit of each main.cpp that
# parses arguments.
set(command_line_source ${CMAKE_CURRENT_SOURCE_DIR}/cli/command_line.cpp)
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER cli_sources EXCLUDE REGEX "/(main|command_line)\\.cpp$")
set(os_tools ${PROJECT_SOURCE_DIR}/shim/os/${SEEDPIN_OS}/tools)
add_library(seedpin_commands STATIC ${cli_sources} ${os_tools}/supervision.cpp)
enable_unity_build(seedpin_commands)
target_include_directories(seedpin_commands PUBLIC .)
target_include_directories(seedpin_commands SYSTEM PUBLIC ${CLI11_INCLUDE_DIR})
target_link_libraries(seedpin_commands PUBLIC seedpin_core ${CMAKE_DL_LIBS})
target_compile_options(seedpin_commands PRIVATE
  ${size_options} $<$<PLATFORM_ID:Darwin>:-Wno-deprecated-declarations>)

# The program starts faster, and loads on a system whose libstdc++ is older than the compiler's.
function(link_runtime_statically program)
  if(NOT APPLE AND NOT CMAKE_CROSSCOMPILING)
    target_link_options(${program} PRIVATE -static-libstdc++ -static-libgcc
      LINKER:--exclude-libs,ALL,--gc-sections,-z,noseparate-code $<$<CXX_COMPILER_ID:GNU>:-no-pie>
      $<$<CONFIG:Release>:LINKER:--strip-debug>)  # libstdc++.a can have 12 MB of it.
  endif()
endfunction()

add_executable(seedpin cli/main.cpp ${command_line_source})
enable_unity_build(seedpin)
target_compile_definitions(seedpin PRIVATE SEEDPIN_VERSION="${PROJECT_VERSION}")
target_compile_options(seedpin PRIVATE ${size_options})
target_link_libraries(seedpin PRIVATE seedpin_commands)
link_runtime_statically(seedpin)
add_dependencies(seedpin seedpin_library)

# A program in lib/seedpin that the command starts, from main.cpp, `library` and further sources.
function(add_helper_program name library)
  add_executable(${name} main.cpp ${ARGN})
  enable_unity_build(${name})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/seedpin)
  target_compile_options(${name} PRIVATE -O1)
  target_link_libraries(${name} PRIVATE ${library})
  link_runtime_statically(${name})
  add_dependencies(seedpin ${name})
endfunction()

add_subdirectory(launcher)
if(TARGET seedpin-launcher)
  target_compile_definitions(seedpin_commands PRIVATE SEEDPIN_HAS_LAUNCHER)
endif()
add_subdirectory(plugins)
if(SEEDPIN_HELPERS)
  add_subdirectory(http)
  add_subdirectory(trials)
endif()

add_executable(seedpin::seedpin ALIAS seedpin)
add_library(seedpin_headers INTERFACE)
add_library(seedpin::headers ALIAS seedpin_headers)
target_include_directories(seedpin_headers INTERFACE ${PROJECT_BINARY_DIR}/include)
target_link_libraries(seedpin_headers INTERFACE ${CMAKE_DL_LIBS})
include(package/pin-tests.cmake)
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

add_subdirectory(package)

find_package(Threads REQUIRED)
add_executable(workloads EXCLUDE_FROM_ALL bench/workloads.cpp)
target_include_directories(workloads PRIVATE ${PROJECT_SOURCE_DIR}/shim)
target_link_libraries(workloads PRIVATE Threads::Threads)
set_target_properties(workloads PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

add_executable(raffle_test EXCLUDE_FROM_ALL demo/raffle_test.c)
set_target_properties(raffle_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/demo)
