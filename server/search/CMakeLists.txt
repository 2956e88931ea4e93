find_package(hwy REQUIRED GLOBAL)

# The targets that --simd names, and NEON. The kernels need vectors of a size known when compiling.
add_library(trihit_simd INTERFACE)
target_link_libraries(trihit_simd INTERFACE hwy::hwy)
target_compile_definitions(trihit_simd INTERFACE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
install(TARGETS trihit_simd EXPORT trihit_targets)

trihit_add_library(search INSTALL
  SOURCES simd_target.cc to_mesh_frame.cc triangle_filter.cc
  PUBLIC trihit::index
  PRIVATE trihit_simd)
trihit_optimize_loops(trihit_search)
# A source that includes itself once for each SIMD target cannot join a unity build.
set_target_properties(trihit_search PROPERTIES UNITY_BUILD OFF)
