cmake_minimum_required(VERSION 4.4)
project(seedpin VERSION 0.3.0 LANGUAGES C CXX
  DESCRIPTION "Replays a flaky test from a seed and an epoch")

# Clang 20 is the version in zig 0.15, which builds the ports.
set(minimum_version_GNU 16)
set(minimum_version_Clang 20)
set(minimum_version_AppleClang 17)
if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS "${minimum_version_${CMAKE_CXX_COMPILER_ID}}")
  message(FATAL_ERROR
    "seedpin requires GCC ${minimum_version_GNU}, Clang ${minimum_version_Clang} or Apple Clang "
    "${minimum_version_AppleClang}, or a later version, but ${CMAKE_CXX_COMPILER} is "
    "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Set CC and CXX to a newer compiler, "
    "and delete ${CMAKE_BINARY_DIR}/CMakeCache.txt.")
endif()

set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT PROJECT_IS_TOP_LEVEL)
  # The library runs inside other programs, so it takes none of their project's flags.
  set(CMAKE_BUILD_TYPE Release)
  set(CMAKE_CXX_FLAGS "")
  set_directory_properties(PROPERTIES COMPILE_OPTIONS "" COMPILE_DEFINITIONS "" LINK_OPTIONS "")
elseif(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_SKIP_INSTALL_ALL_DEPENDENCY ON)  # Or packaging would build the tests.
add_compile_options(-Wall -Wextra -Wshadow)

# Most compile time goes to headers, so this makes `target` one translation unit. Names in anonymous
# namespaces must be unique within it. Clang's analyzer skips included source files unless the
# including file has this prefix.
function(enable_unity_build target)
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 UNITY_BUILD_FILENAME_PREFIX UnifiedSource_)
endfunction()
configure_file(.clang-tidy . COPYONLY)  # clang-tidy looks for it above each unity unit.

# The build tree has the shape of an install, so the command finds its library the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

if(APPLE)
  set(SEEDPIN_OS macos)
else()
  set(SEEDPIN_OS linux)
endif()

option(SEEDPIN_HELPERS "Build hunt, its relatives and the fixture server" ${PROJECT_IS_TOP_LEVEL})
option(SEEDPIN_TESTS "Build the tests" OFF)

add_subdirectory(shim)
add_subdirectory(tools)
if(SEEDPIN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
