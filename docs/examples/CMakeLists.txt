# The programs of the embedding guide. With raylane installed in PREFIX:
#   cmake -G Ninja -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.22)
project(raylane_examples LANGUAGES C CXX)

if(NOT TARGET raylane::raylane) # as it is where an enclosing project builds raylane
  find_package(raylane REQUIRED)
endif()

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)

foreach(source first.cpp buffers.cpp changes.cpp texture.cpp queries.cpp from_c.c)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE raylane::raylane)
endforeach()
