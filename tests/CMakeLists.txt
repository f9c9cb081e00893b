find_package(doctest REQUIRED)
find_package(Threads REQUIRED)

file(GLOB test_sources CONFIGURE_DEPENDS unit/*.cpp end_to_end/*.cpp)
if(APPLE OR SEEDPIN_FUZZ)
  list(FILTER test_sources INCLUDE REGEX "/unit/|/(project|portable_test)\\.cpp$")
endif()
add_executable(seedpin_tests main.cpp ${test_sources})
target_include_directories(seedpin_tests PRIVATE .)
target_compile_options(seedpin_tests PRIVATE -O0)
target_compile_definitions(seedpin_tests PRIVATE
  BUILD_FOLDER="${PROJECT_BINARY_DIR}" SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
  C_COMPILER="${CMAKE_C_COMPILER}" CXX_COMPILER="${CMAKE_CXX_COMPILER}"
  CMAKE_PROGRAM="${CMAKE_COMMAND}" DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_link_libraries(seedpin_tests PRIVATE seedpin_trials seedpin_fixtures doctest::doctest Threads::Threads)
enable_unity_build(seedpin_tests)
set_target_properties(seedpin_tests PROPERTIES UNITY_BUILD_MODE GROUP
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
# One unity unit for each directory.
foreach(source IN LISTS test_sources)
  cmake_path(GET source PARENT_PATH directory)
  cmake_path(GET directory FILENAME group)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()

configure_file(.clang-tidy . COPYONLY)

# The tests put this directory first in PATH, and then /usr/bin. So they use this build's toolchain,
# and otherwise the distribution's programs, whose packages tools/install-packages.sh installs.
find_program(NODE_PROGRAM node REQUIRED)
find_program(NPM_PROGRAM npm REQUIRED)
function(link_test_tool name program)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/tools-bin)
  file(CREATE_LINK ${program} ${PROJECT_BINARY_DIR}/tools-bin/${name} SYMBOLIC)
endfunction()
link_test_tool(cc ${CMAKE_C_COMPILER})
link_test_tool(c++ ${CMAKE_CXX_COMPILER})
link_test_tool(cmake ${CMAKE_COMMAND})
link_test_tool(cpack ${CMAKE_CPACK_COMMAND})
link_test_tool(ctest ${CMAKE_CTEST_COMMAND})
link_test_tool(node ${NODE_PROGRAM})
link_test_tool(npm ${NPM_PROGRAM})

# npm refuses a Node that is older than package.json allows.
add_custom_target(node_packages ALL
  COMMAND ${PROJECT_SOURCE_DIR}/tools/install-node-packages.sh
    ${CMAKE_CURRENT_SOURCE_DIR}/node ${PROJECT_BINARY_DIR}/node-packages
  VERBATIM)

if(NOT APPLE)
  add_subdirectory(fuzz)
endif()
add_subdirectory(gallery)
add_subdirectory(programs)

# One ctest entry for each file.
foreach(source IN LISTS test_sources)
  file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR} ${source})
  if(name MATCHES "^(.*)_test\\.cpp$")
    add_test(NAME ${CMAKE_MATCH_1} COMMAND seedpin_tests --source-file=*/${name})
  endif()
endforeach()
if(TEST end_to_end/soak)
  set_tests_properties(end_to_end/soak PROPERTIES LABELS soak)
  set_tests_properties(end_to_end/install end_to_end/ports PROPERTIES LABELS ports TIMEOUT 3600)
endif()
