find_package(CLI11 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(raylane_cli ${sources})
set_target_properties(raylane_cli PROPERTIES OUTPUT_NAME raylane RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(raylane_cli PRIVATE raylane::raylane CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
# Parsing arguments needs no speed, and CLI11 is slow to optimize.
target_compile_options(raylane_cli PRIVATE -O1)
target_precompile_headers(raylane_cli PRIVATE <CLI/CLI.hpp>)

if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(TARGET raylane_cli POST_BUILD
    COMMAND raylane_cli schema > ${PROJECT_BINARY_DIR}/scene.schema.json)
endif()
