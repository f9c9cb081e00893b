find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# Code that runs inside other people's processes: no C++ runtime, and nothing that libc's headers
# would add behind our back.
add_library(seedpin_shim_options INTERFACE)
target_compile_options(seedpin_shim_options INTERFACE
  -fPIC -fvisibility=hidden -fvisibility-inlines-hidden -fno-exceptions -fno-rtti
  -fno-threadsafe-statics -fasynchronous-unwind-tables -fno-stack-protector
  -fno-delete-null-pointer-checks -ffunction-sections -U_FORTIFY_SOURCE -U_GLIBCXX_ASSERTIONS
  -Wno-ignored-attributes $<$<PLATFORM_ID:Linux>:-fno-plt>)
target_include_directories(seedpin_shim_options INTERFACE .)
target_include_directories(seedpin_shim_options SYSTEM INTERFACE ${XXHASH_INCLUDE_DIR})

# Every process pays for the library's size, so only the paths that run in loops are built with -O2.
# These are regular expressions for paths relative to this directory, without the extension.
set(hot_sources "(clock|file_times)/.*" "go/(go|goroutines|patches)"
  "hooks/(clock|io|locks|rand|rand48|random_bytes|semaphores|stat)"
  hooks/linux/getrandom "hooks/glibc/(fortify|stat)"
  "state/(descriptors|readiness|stdio|transfers|wakeups|wall_clock)")
list(JOIN hot_sources "|" hot_sources)

# Adds SOURCES, which are relative to this directory, to `target` as two unity units: one for -O2
# and one for -Os. OPTIONS are further compile options.
function(add_shim_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;OPTIONS")
  set(shim ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set_source_files_properties(${shim}/os/cpu.cpp PROPERTIES COMPILE_OPTIONS -O3)
  set_source_files_properties(${shim}/os/linux/freestanding.cpp
    PROPERTIES COMPILE_OPTIONS -ffreestanding)
  # It declares symbols with other types than the files that call them.
  set_source_files_properties(${shim}/os/linux/glibc/cleanup.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

  set(sources_O2 ${arg_SOURCES})
  set(sources_Os ${arg_SOURCES})
  list(FILTER sources_O2 INCLUDE REGEX "^(${hot_sources})\\.cpp$")
  list(FILTER sources_Os EXCLUDE REGEX "^(${hot_sources})\\.cpp$")
  foreach(level O2 Os)
    if(NOT sources_${level})
      continue()
    endif()
    list(TRANSFORM sources_${level} PREPEND ${shim}/)
    add_library(${target}_${level} OBJECT ${sources_${level}})
    enable_unity_build(${target}_${level})
    target_compile_options(${target}_${level} PRIVATE -${level} ${arg_OPTIONS})
    target_link_libraries(${target}_${level} PRIVATE seedpin_shim_options)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}_${level}>)
  endforeach()
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
endfunction()

# It names its directories, the sources that the tools share, and how to link.
include(os/${SEEDPIN_OS}/build.cmake)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} core/*.cpp)
list(APPEND shared_os_sources os/cpu.cpp os/paths.cpp os/programs.cpp os/version_cache.cpp)
add_library(seedpin_core STATIC)
add_shim_sources(seedpin_core SOURCES ${core_sources} ${shared_os_sources})
target_include_directories(seedpin_core PUBLIC .)

# Every top-level directory but core/, go/ and payload/, and the directories of this platform.
file(GLOB library_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp */*.cpp)
list(FILTER library_sources EXCLUDE REGEX "^(core|go|payload)/")
list(TRANSFORM os_directories APPEND /*.cpp OUTPUT_VARIABLE os_patterns)
file(GLOB os_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${os_patterns})
list(APPEND library_sources ${os_sources})
list(REMOVE_ITEM library_sources ${shared_os_sources} go/elsewhere.cpp)
if(NOT go IN_LIST os_directories)
  list(APPEND library_sources go/elsewhere.cpp)
endif()

add_library(seedpin_library SHARED)
add_shim_sources(seedpin_library SOURCES ${library_sources} OPTIONS -ftls-model=initial-exec)
set_target_properties(seedpin_library PROPERTIES OUTPUT_NAME seedpin)
target_link_libraries(seedpin_library PRIVATE seedpin_core ${os_libraries})
target_link_options(seedpin_library PRIVATE ${os_link_options})

if(has_payload)
  add_subdirectory(payload)
endif()

file(GLOB preludes CONFIGURE_DEPENDS runtimes/*_prelude.*)
foreach(prelude IN LISTS preludes)
  cmake_path(GET prelude FILENAME name)
  configure_file(${prelude} ${PROJECT_BINARY_DIR}/lib/seedpin/${name} COPYONLY)
endforeach()
configure_file(include/seedpin.h ${PROJECT_BINARY_DIR}/include/seedpin.h COPYONLY)
