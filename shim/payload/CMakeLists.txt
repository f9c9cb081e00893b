# The library's own code once more, for a static program. The linker keeps what that needs.
set(sources ${library_sources})
list(FILTER sources EXCLUDE REGEX
  "^(library|os/linux/(glibc|musl)/|os/linux/(hook|loader)\\.cpp|hooks/(glibc/|libraries)|runtimes/)")
file(GLOB own_sources CONFIGURE_DEPENDS *.cpp ../os/linux/bare/*.cpp)
# With a section for each variable, an unused table does not keep the functions that it names.
set(options -ftls-model=local-dynamic -fdata-sections -DSEEDPIN_WITHOUT_LIBC)

add_library(seedpin_payload MODULE ${own_sources})
enable_unity_build(seedpin_payload)
target_compile_options(seedpin_payload PRIVATE -Os ${options})
add_shim_sources(seedpin_payload SOURCES ${sources} OPTIONS ${options})
# clang-tidy already sees these sources in the library.
set_target_properties(seedpin_payload_O2 seedpin_payload_Os PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
set_target_properties(seedpin_payload PROPERTIES
  PREFIX "" OUTPUT_NAME payload LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/seedpin)
target_link_libraries(seedpin_payload PRIVATE seedpin_core seedpin_shim_options gcc)
target_link_options(seedpin_payload PRIVATE
  -nostdlib LINKER:--no-undefined,--gc-sections,--entry=seedpin_entry,--sort-section=name
  LINKER:-z,now,-z,norelro,-z,noseparate-code
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
