# Only the coverage of core guides the fuzzers. The kernels have no branch on a file's contents that
# would repay the slowdown.
target_compile_options(raylane_core PRIVATE -fsanitize=fuzzer-no-link)

add_custom_target(raylane_fuzzers)
foreach(reader scene glsl manifest checkpoint)
  add_executable(fuzz_${reader} ${reader}.cpp ../support/files.cpp)
  target_link_libraries(fuzz_${reader} PRIVATE raylane_core doctest::doctest)
  target_compile_definitions(fuzz_${reader} PRIVATE DOCTEST_CONFIG_DISABLE RAYLANE_SCENES="${PROJECT_SOURCE_DIR}/scenes")
  target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer)
  add_dependencies(raylane_fuzzers fuzz_${reader})
endforeach()
add_dependencies(raylane_fuzzers raylane_cli)

# With no time to search, each fuzzer only reads its seeds.
add_test(NAME fuzz_seeds COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${PROJECT_BINARY_DIR} 0)
