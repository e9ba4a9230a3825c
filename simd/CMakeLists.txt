# Without these flags GCC copies a struct of vectors 16 bytes at a time, and the next load stalls.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-mmove-max=512 RAYLANE_HAS_MOVE_MAX)

# Compiles a list of sources once for each instruction set of this architecture, and adds them to `target`.
# Highway's pragmas, not compiler flags, switch the instructions on, so the binary runs anywhere.
function(raylane_compile_per_target target sources)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set(simd_targets avx512=AVX3 avx2=AVX2 sse4=SSE4)
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    set(simd_targets neon=NEON)
  endif()
  foreach(entry IN LISTS simd_targets ITEMS scalar=SCALAR)
    string(REGEX MATCH "(.*)=(.*)" _ ${entry})
    set(part ${target}_${CMAKE_MATCH_1})
    add_library(${part} OBJECT ${sources})
    target_link_libraries(${part} PRIVATE hwy::hwy ${ARGN})
    target_compile_definitions(${part} PRIVATE RAYLANE_TARGET_NAME="${CMAKE_MATCH_1}")
    # GCC 12 can mistake an optimized loop's address for a null pointer, and then drop whole calls.
    target_compile_options(${part} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-delete-null-pointer-checks>)
    if(CMAKE_MATCH_1 STREQUAL scalar)
      target_compile_options(${part} PRIVATE -fno-tree-vectorize) # the baseline must stay scalar
    else()
      target_compile_definitions(${part} PRIVATE RAYLANE_TARGET=HWY_${CMAKE_MATCH_2})
      target_compile_options(${part} PRIVATE "$<$<BOOL:${RAYLANE_HAS_MOVE_MAX}>:-mmove-max=512;-mstore-max=512>")
    endif()
    if(CMAKE_MATCH_1 STREQUAL neon)
      # Highway marks its NEON types +crypto, and GCC must construct them in unmarked code too.
      target_compile_options(${part} PRIVATE -march=armv8-a+crypto)
    endif()
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${part}>)
  endforeach()
endfunction()

add_library(raylane_simd STATIC dispatch.cpp)
target_link_libraries(raylane_simd PUBLIC hwy::hwy)
raylane_compile_per_target(raylane_simd
  "kernels.cpp;prune/survey.cpp;trace/interpreter.cpp;glsl/machine.cpp;trace/pool.cpp;glsl/primitive.cpp")

# GCC must be told to interleave the work on neighbouring packets.
check_cxx_compiler_flag(-fsched-pressure RAYLANE_HAS_SCHED_PRESSURE)
if(RAYLANE_HAS_SCHED_PRESSURE)
  set(interleave -fschedule-insns -fsched-pressure)
  set_source_files_properties(kernels.cpp trace/interpreter.cpp PROPERTIES COMPILE_OPTIONS "-funroll-loops;${interleave}")
endif()

# The GLSL machine's instructions jump to one another by tail calls, which need optimization and no
# sanitizer. Clang also needs a flag to pass wide vectors in registers. The file must therefore
# share no function with others, unless that is always inlined or takes no vector by value.
set(machine_flags -O2 -fno-sanitize=all ${interleave}
  $<$<CXX_COMPILER_ID:Clang>:$<TARGET_PROPERTY:RAYLANE_VECTOR_FLAG>>)
set_source_files_properties(glsl/machine.cpp PROPERTIES COMPILE_OPTIONS "${machine_flags}")
if(TARGET raylane_simd_avx2)
  set_property(TARGET raylane_simd_avx2 PROPERTY RAYLANE_VECTOR_FLAG -mavx)
  set_property(TARGET raylane_simd_avx512 PROPERTY RAYLANE_VECTOR_FLAG -mavx512f)
endif()
