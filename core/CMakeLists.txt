find_package(Eigen3 CONFIG REQUIRED)
find_package(OpenEXR CONFIG REQUIRED)
find_package(PNG REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(exif REQUIRED IMPORTED_TARGET libexif)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb mlpack/core/stb/bundled REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
if(RAYLANE_GLSL)
  list(FILTER sources EXCLUDE REGEX "/core/glsl/absent.cpp$")
else()
  list(FILTER sources EXCLUDE REGEX "/core/glsl/[^/]+$")
  list(APPEND sources glsl/absent.cpp)
endif()
# Compiled once, for the library and for the tests that reach its internals.
add_library(raylane_core OBJECT ${sources})
target_include_directories(raylane_core PUBLIC include)
target_include_directories(raylane_core SYSTEM PUBLIC ${STB_INCLUDE_DIR})
# Eigen's own SIMD code fuses multiply-adds on some processors, which would move bits.
target_compile_definitions(raylane_core PUBLIC EIGEN_DONT_VECTORIZE PRIVATE RAYLANE_VERSION="${PROJECT_VERSION}")
target_link_libraries(raylane_core
  PUBLIC raylane_simd Eigen3::Eigen TBB::tbb fmt::fmt
  PRIVATE nlohmann_json::nlohmann_json OpenEXR::OpenEXR OpenEXR::OpenEXRCore PkgConfig::deflate
          PkgConfig::exif PkgConfig::xxhash PNG::PNG Threads::Threads)

if(RAYLANE_GLSL)
  find_package(SPIRV-Headers CONFIG REQUIRED)
  find_package(glslang CONFIG REQUIRED)
  pkg_check_modules(spirv_tools REQUIRED IMPORTED_TARGET SPIRV-Tools)
  target_link_libraries(raylane_core PRIVATE
    glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits
    PkgConfig::spirv_tools SPIRV-Headers::SPIRV-Headers)
endif()

set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
add_library(raylane SHARED)
add_library(raylane::raylane ALIAS raylane)
target_link_libraries(raylane PRIVATE raylane_core)
target_include_directories(raylane INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(raylane INTERFACE cxx_std_20)
target_link_options(raylane PRIVATE LINKER:--version-script=${exports},-Bsymbolic-functions,--as-needed)
# Until 1.0, a minor version may break the binary interface.
set_target_properties(raylane PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINK_DEPENDS ${exports})
