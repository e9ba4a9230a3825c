find_package(Eigen3 CONFIG REQUIRED)
find_package(OpenEXR CONFIG REQUIRED)
find_package(PNG REQUIRED)
find_package(TBB CONFIG REQUIRED)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(exif REQUIRED IMPORTED_TARGET libexif)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(raylane_core STATIC ${sources})
target_include_directories(raylane_core PUBLIC include)
target_include_directories(raylane_core SYSTEM PUBLIC ${STB_INCLUDE_DIR})
# Eigen's own SIMD code fuses multiply-adds on some processors, which would move bits.
target_compile_definitions(raylane_core PUBLIC EIGEN_DONT_VECTORIZE PRIVATE RAYLANE_VERSION="${PROJECT_VERSION}")
target_link_libraries(raylane_core
  PUBLIC raylane_simd Eigen3::Eigen TBB::tbb fmt::fmt
  PRIVATE nlohmann_json::nlohmann_json OpenEXR::OpenEXR PkgConfig::deflate PkgConfig::exif
          PkgConfig::xxhash PNG::PNG)
