find_package(hwy REQUIRED GLOBAL)

# The targets that --simd names, and NEON. The kernels need vectors of a size known when compiling.
add_library(trihit_simd INTERFACE)
target_link_libraries(trihit_simd INTERFACE hwy::hwy)
target_compile_definitions(trihit_simd INTERFACE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
install(TARGETS trihit_simd EXPORT trihit_targets)

# Each of these includes itself once for each target.
set(dispatched simd_target.cc kernels/classic.cc kernels/intake.cc
  kernels/ground.cc kernels/inside.cc kernels/locate.cc kernels/proximity.cc kernels/raycast.cc)
set_source_files_properties(${dispatched} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

trihit_add_library(index INSTALL
  SOURCES build_team.cc bvh.cc bvh_collapse.cc bvh_split.cc grid_layout.cc large_array.cc
    mesh_index.cc rectangle_grid.cc sketch_grid.cc solids.cc survey.cc triangle_filter.cc ${dispatched}
  PUBLIC trihit::geometry
  PRIVATE trihit_simd Threads::Threads)
# The compiler's own packing of scalars into vectors only slows the kernels.
target_compile_options(trihit_index PRIVATE $<$<CONFIG:Release>:-O3> -fno-tree-slp-vectorize)
# Lets a loop with choices in it vectorize. It changes no result.
target_compile_options(trihit_index PRIVATE -fno-trapping-math)
