cmake_minimum_required(VERSION 3.22)
project(raylane VERSION 0.1.0 DESCRIPTION "SIMD renderer of signed distance fields" LANGUAGES CXX)

option(RAYLANE_BUILD_TESTS "Build the tests and the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(RAYLANE_BUILD_COMMAND "Build the raylane command" ${PROJECT_IS_TOP_LEVEL})
option(RAYLANE_GLSL "Render GLSL distance functions; needs glslang and SPIRV-Tools" ON)
option(RAYLANE_INSTALL "Install raylane's files" ${PROJECT_IS_TOP_LEVEL})
option(RAYLANE_SANITIZE "Build with ASan and UBSan, and build the fuzzers; needs Clang" OFF)
option(RAYLANE_WARNINGS_AS_ERRORS "Stop at a compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  # The build type is the enclosing project's to set, but unoptimized kernels are of no use to it.
  string(APPEND CMAKE_CXX_FLAGS " ${CMAKE_CXX_FLAGS_RELEASE}")
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# The same bits everywhere: the compiler may fuse no multiply-add that the source does not name,
# and may not take -ffast-math from an enclosing project.
add_link_options(-fno-fast-math)
add_compile_options(-fno-fast-math -ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow
                    $<$<BOOL:${RAYLANE_WARNINGS_AS_ERRORS}>:-Werror>)
if(RAYLANE_SANITIZE)
  # glslang has no type information for the check of vptr. The assertions see within scratch memory.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -D_GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
endif()
include_directories(${PROJECT_SOURCE_DIR})

find_package(fmt CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)

add_subdirectory(simd)
add_subdirectory(core)
if(RAYLANE_BUILD_COMMAND OR RAYLANE_BUILD_TESTS)
  add_subdirectory(cli)
endif()
if(RAYLANE_INSTALL)
  include(cmake/install.cmake)
endif()

if(RAYLANE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
