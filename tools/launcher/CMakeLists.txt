# Starts a static program with the payload in it. It has no libc, so that it starts quickly.
if(NOT TARGET seedpin_payload)
  return()
endif()

set(freestanding ${PROJECT_SOURCE_DIR}/shim/os/linux/freestanding.cpp)
set_source_files_properties(${freestanding} PROPERTIES COMPILE_OPTIONS -ffreestanding)
add_executable(seedpin-launcher main.cpp tracer.cpp ${freestanding})
enable_unity_build(seedpin-launcher)
set_target_properties(seedpin-launcher PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/seedpin)
target_compile_options(seedpin-launcher PRIVATE -Os)
target_include_directories(seedpin-launcher PRIVATE ..)
target_link_libraries(seedpin-launcher PRIVATE seedpin_core seedpin_shim_options)
target_link_options(seedpin-launcher PRIVATE
  -nostdlib -static LINKER:--gc-sections,-z,norelro,-z,noseparate-code)
add_dependencies(seedpin-launcher seedpin_payload)
add_dependencies(seedpin seedpin-launcher)
