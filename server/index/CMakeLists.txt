# Tunes a target whose loops are meant to vectorize. None of these options changes a result.
function(trihit_optimize_loops target)
  # The compiler's own packing of scalars into vectors only slows these loops, and a loop with
  # choices in it vectorizes only if comparisons may not trap.
  target_compile_options(${target} PRIVATE
    $<$<CONFIG:Release>:-O3> -fno-tree-slp-vectorize -fno-trapping-math)
endfunction()

trihit_add_library(index INSTALL
  SOURCES build_threads.cc footprints.cc large_array.cc mesh_index.cc mesh_stats.cc solids.cc
    bvh/bvh.cc bvh/collapse.cc bvh/group_index.cc bvh/split.cc
    grid/edge_grid.cc grid/layout.cc grid/rectangle_grid.cc
    scene/instance_tree.cc scene/placement_index.cc scene/scene_index.cc
  PUBLIC trihit::geometry
  PRIVATE fmt::fmt Threads::Threads)
trihit_optimize_loops(trihit_index)
