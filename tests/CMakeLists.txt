find_package(doctest CONFIG REQUIRED)
find_package(OpenEXR CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(raylane_test_support OBJECT ${sources})
target_link_libraries(raylane_test_support PUBLIC doctest::doctest)
target_include_directories(raylane_test_support PRIVATE ${PROJECT_SOURCE_DIR}/core/include)
target_include_directories(raylane_test_support SYSTEM PUBLIC ${STB_INCLUDE_DIR})
target_compile_definitions(raylane_test_support
  PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS
  INTERFACE RAYLANE_COMMAND="$<TARGET_FILE:raylane_cli>" RAYLANE_SCENES="${PROJECT_SOURCE_DIR}/scenes")
# Only the reference mathematics needs speed; the rest compiles quickly instead.
target_compile_options(raylane_test_support PRIVATE -O0)
set_source_files_properties(support/distances.cpp support/field.cpp PROPERTIES COMPILE_OPTIONS -O2)

function(raylane_add_tests name pattern)
  file(GLOB sources CONFIGURE_DEPENDS ${pattern})
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE raylane_test_support ${ARGN})
  target_compile_options(${name} PRIVATE -O0)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

# These reach the internals.
raylane_add_tests(raylane_tests *.cpp raylane_core OpenEXR::OpenEXR)
add_dependencies(raylane_tests raylane_cli)
file(GLOB sources CONFIGURE_DEPENDS kernels/*.cpp)
raylane_compile_per_target(raylane_tests "${sources}" doctest::doctest)

if(RAYLANE_GLSL)
  # These hold GLSL functions against Mesa's llvmpipe.
  find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
  raylane_add_tests(raylane_glsl_tests glsl/*.cpp raylane_core OpenGL::OpenGL OpenGL::EGL)
  add_dependencies(raylane_glsl_tests raylane_cli)
endif()

# These play a host of the shared library, and export symbols that could displace the library's.
raylane_add_tests(raylane_host_tests host/*.cpp raylane::raylane TBB::tbb)
set_target_properties(raylane_host_tests PROPERTIES ENABLE_EXPORTS ON CXX_VISIBILITY_PRESET default)
set(own_code ${CMAKE_CURRENT_BINARY_DIR}/own_code.txt)
set(objects "$<FILTER:$<TARGET_OBJECTS:raylane_core>,INCLUDE,o$>;$<TARGET_FILE:raylane_simd>")
file(GENERATE OUTPUT ${own_code} CONTENT "'$<JOIN:${objects},' '>'")
target_compile_definitions(raylane_host_tests PRIVATE RAYLANE_OWN_CODE="${own_code}"
  RAYLANE_LIBRARY="$<TARGET_FILE:raylane>" RAYLANE_HEADERS="${PROJECT_SOURCE_DIR}/core/include")
# Callers name only the options that they set.
target_compile_options(raylane_host_tests PRIVATE -Wno-missing-field-initializers)

add_subdirectory(${PROJECT_SOURCE_DIR}/docs/examples examples)
if(RAYLANE_SANITIZE)
  set_property(TARGET from_c PROPERTY LINKER_LANGUAGE CXX) # for the sanitizers' run-time library
  add_subdirectory(fuzz)
endif()

add_test(NAME references COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/references/run check ${PROJECT_BINARY_DIR})
# The system's interpreter is the one that sees the system's packages.
find_program(RAYLANE_TEST_PYTHON python3 HINTS /usr/bin)
add_test(NAME compare_tools COMMAND ${RAYLANE_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/compare_tools.py $<TARGET_FILE:raylane_cli>)
add_test(NAME schema COMMAND ${RAYLANE_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/schema.py $<TARGET_FILE:raylane_cli>)
add_test(NAME manual COMMAND ${RAYLANE_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/manual.py $<TARGET_FILE:raylane_cli>)
add_test(NAME guide COMMAND ${RAYLANE_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/guide.py ${CMAKE_CURRENT_BINARY_DIR}/examples)
