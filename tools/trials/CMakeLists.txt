# hunt, explain, check, trace, sample and regress. The command hands over to this program.
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
if(NOT APPLE)
  find_library(DW_LIBRARY dw REQUIRED)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(seedpin_trials STATIC ${sources} ${os_tools}/debug_info.cpp)
enable_unity_build(seedpin_trials)
target_compile_options(seedpin_trials PRIVATE -O1)
target_link_libraries(seedpin_trials
  PUBLIC seedpin_commands PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml ${DW_LIBRARY})

add_helper_program(seedpin-trials seedpin_trials ${command_line_source})
