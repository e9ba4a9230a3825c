# pip builds this project. It embeds the library as any other host would.
cmake_minimum_required(VERSION 3.22)
project(raylane_python LANGUAGES CXX)

# An active conda environment comes before the system, whose headers may be of other versions.
list(APPEND CMAKE_PREFIX_PATH $ENV{CONDA_PREFIX})
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_subdirectory(.. library EXCLUDE_FROM_ALL)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp)
nanobind_add_module(_native NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(_native PRIVATE raylane::raylane)
target_compile_options(_native PRIVATE -Wall -Wextra -Wshadow $<$<BOOL:${RAYLANE_WARNINGS_AS_ERRORS}>:-Werror>)

# A wheel cannot hold the symbolic links of a versioned library.
set_property(TARGET raylane PROPERTY VERSION)
set_property(TARGET raylane PROPERTY SOVERSION)
set_target_properties(raylane PROPERTIES OUTPUT_NAME raylane_python)
set_target_properties(_native raylane PROPERTIES INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS _native raylane LIBRARY DESTINATION raylane)

nanobind_add_stub(_native_stub MODULE _native OUTPUT _native.pyi DEPENDS _native
                  PYTHON_PATH $<TARGET_FILE_DIR:_native>)
install(FILES ${PROJECT_BINARY_DIR}/_native.pyi DESTINATION raylane)
