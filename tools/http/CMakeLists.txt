# The fixture server. It is a program of its own, so that nothing else loads HTTP or TLS libraries.
find_package(CURL REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(Threads REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(simdjson REQUIRED)
find_path(MICROHTTPD_INCLUDE_DIR microhttpd.h REQUIRED)
find_library(MICROHTTPD_LIBRARY microhttpd REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(seedpin_fixtures STATIC ${sources})
enable_unity_build(seedpin_fixtures)
target_compile_options(seedpin_fixtures PRIVATE -O2)
target_include_directories(seedpin_fixtures SYSTEM PRIVATE
  ${MICROHTTPD_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(seedpin_fixtures
  PUBLIC seedpin_commands nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE CURL::libcurl OpenSSL::Crypto simdjson::simdjson ${MICROHTTPD_LIBRARY})
configure_file(.clang-tidy . COPYONLY)

add_helper_program(seedpin-http seedpin_fixtures)
