find_package(doctest CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp support/*.cpp)
add_executable(raylane_tests ${sources})
target_link_libraries(raylane_tests PRIVATE raylane_core doctest::doctest)
target_compile_definitions(raylane_tests PRIVATE
  DOCTEST_CONFIG_SUPER_FAST_ASSERTS
  RAYLANE_COMMAND="$<TARGET_FILE:raylane_cli>"
  RAYLANE_SCENES="${PROJECT_SOURCE_DIR}/scenes")
# The time goes into the library, so the tests themselves compile quickly instead.
target_compile_options(raylane_tests PRIVATE -O0)
add_dependencies(raylane_tests raylane_cli)

add_test(NAME raylane_tests COMMAND raylane_tests)
