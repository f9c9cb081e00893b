# A project that uses seedpin, from an install or from a git URL. Only the latter needs CMake 4.4.
cmake_minimum_required(VERSION 3.21)
project(consumer C)
enable_testing()

if(SEEDPIN_URL)
  include(FetchContent)
  FetchContent_Declare(seedpin GIT_REPOSITORY ${SEEDPIN_URL} GIT_TAG main)
  FetchContent_MakeAvailable(seedpin)
else()
  find_package(seedpin 0.3 REQUIRED)
endif()
seedpin_pin_tests(--strict)

add_subdirectory(tests)
