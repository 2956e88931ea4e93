find_package(hwy REQUIRED GLOBAL)

# Only the targets that --simd names are compiled, and NEON. The kernels need vectors of a size that
# is known when compiling.
add_library(trihit_simd INTERFACE)
target_link_libraries(trihit_simd INTERFACE hwy::hwy)
set(simd_targets "HWY_AVX3|HWY_AVX2|HWY_NEON|HWY_SCALAR")
# Sanitizers make each target slow to build, and SSE4 touches the same memory as the portable one.
if(NOT TRIHIT_SANITIZE)
  string(APPEND simd_targets "|HWY_SSE4")
endif()
# With GCC 14, Highway's portable target would be EMU128, in which a division by zero gives 0. The
# classic tests need IEEE's results.
target_compile_definitions(trihit_simd INTERFACE
  "HWY_DISABLED_TARGETS=~(${simd_targets})" HWY_BROKEN_EMU128=1)
install(TARGETS trihit_simd EXPORT trihit_targets)

trihit_add_library(search INSTALL
  SOURCES group_visibility.cc simd_target.cc to_mesh_frame.cc
  PUBLIC trihit::index
  PRIVATE trihit_simd)
trihit_optimize_loops(trihit_search)
# A source that includes itself once for each SIMD target cannot join a unity build.
set_target_properties(trihit_search PROPERTIES UNITY_BUILD OFF)
