add_executable(raylane_kernel_bench EXCLUDE_FROM_ALL kernels/main.cpp kernels/plain.cpp)
target_link_libraries(raylane_kernel_bench PRIVATE raylane_core)
# The plain code gets all that the compiler can do for it, short of SIMD.
set_source_files_properties(kernels/plain.cpp PROPERTIES
  COMPILE_OPTIONS "-O3;-march=native;-ffp-contract=fast;-fno-tree-vectorize")

add_executable(raylane_embedding_bench EXCLUDE_FROM_ALL embedding.cpp)
target_link_libraries(raylane_embedding_bench PRIVATE raylane::raylane fmt::fmt)
target_compile_options(raylane_embedding_bench PRIVATE -Wno-missing-field-initializers)

set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
raylane_compile_per_target(raylane_kernel_bench kernels/lanes.cpp)
