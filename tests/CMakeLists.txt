find_package(doctest CONFIG REQUIRED)
find_package(OpenEXR CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp support/*.cpp)
add_executable(raylane_tests ${sources})
target_link_libraries(raylane_tests PRIVATE raylane_core doctest::doctest OpenEXR::OpenEXR)
target_compile_definitions(raylane_tests PRIVATE
  DOCTEST_CONFIG_SUPER_FAST_ASSERTS
  RAYLANE_COMMAND="$<TARGET_FILE:raylane_cli>"
  RAYLANE_SCENES="${PROJECT_SOURCE_DIR}/scenes")
# Only the reference mathematics needs speed; the rest compiles quickly instead.
target_compile_options(raylane_tests PRIVATE -O0)
set_source_files_properties(support/field.cpp PROPERTIES COMPILE_OPTIONS -O2)
add_dependencies(raylane_tests raylane_cli)
raylane_compile_per_target(raylane_tests kernels/numbers_test.cpp doctest::doctest)

add_test(NAME raylane_tests COMMAND raylane_tests)
add_test(NAME references COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/references/run check ${PROJECT_BINARY_DIR})
# The system's interpreter is the one that sees the system's packages.
find_program(RAYLANE_TEST_PYTHON python3 HINTS /usr/bin)
add_test(NAME compare_tools COMMAND ${RAYLANE_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/compare_tools.py $<TARGET_FILE:raylane_cli>)
