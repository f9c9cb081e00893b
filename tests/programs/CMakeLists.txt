# Ordinary programs for the end-to-end tests. Only `controls` knows about seedpin.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
add_compile_options(-O1)
link_libraries(Threads::Threads)

add_executable(standalone standalone.c)
if(APPLE)
  return()
endif()

find_package(GTest REQUIRED)
find_package(OpenSSL REQUIRED)
foreach(program contracts files hazards intervals sources streams waits wakeups)
  add_executable(${program} ${program}.cpp)
endforeach()
target_link_libraries(sources PRIVATE OpenSSL::Crypto uuid)
# Lazy binding alone would overflow its small stacks.
target_link_options(hazards PRIVATE LINKER:-z,now)
target_include_directories(streams PRIVATE ${PROJECT_SOURCE_DIR}/shim)

add_executable(controls controls.c)
target_include_directories(controls PRIVATE ${PROJECT_SOURCE_DIR}/shim/include)
target_link_libraries(controls PRIVATE ${CMAKE_DL_LIBS})

add_executable(shuffled shuffled.cpp)
target_link_libraries(shuffled PRIVATE GTest::gtest_main)

add_executable(early early.cpp)
add_executable(without_ptrace without_ptrace.c)

add_executable(busy busy.c)
add_executable(busy_static busy.c)
add_executable(standalone_glibc standalone.c)
add_executable(waits_static waits.cpp)
target_compile_definitions(waits_static PRIVATE IS_STATIC)
add_executable(wakeups_static wakeups.cpp)
foreach(program busy_static standalone_glibc waits_static wakeups_static)
  target_link_options(${program} PRIVATE -static)
endforeach()
foreach(sanitizer address thread)
  add_executable(busy_${sanitizer} busy.c)
  target_compile_options(busy_${sanitizer} PRIVATE -fsanitize=${sanitizer})
  target_link_options(busy_${sanitizer} PRIVATE -fsanitize=${sanitizer})
endforeach()
