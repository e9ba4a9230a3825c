# A host project that builds raylane as a part of itself, and then the examples.
cmake_minimum_required(VERSION 3.22)
project(host LANGUAGES CXX)

cmake_path(SET checkout NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)
if(DEFINED COMMIT)
  include(FetchContent)
  FetchContent_Declare(raylane GIT_REPOSITORY ${checkout} GIT_TAG ${COMMIT})
  FetchContent_MakeAvailable(raylane)
else()
  add_subdirectory(${checkout} raylane)
endif()
add_subdirectory(${checkout}/docs/examples examples)
